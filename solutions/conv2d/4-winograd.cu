// Share out Winograd's points among the warps, so that a thread has patches of 8 x 8 again, and
// shared memory keeps up with the arithmetic. The sums change hands once, at the end.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "winograd.cuh"

__global__ void __launch_bounds__(block_size, 1)
    conv2d_kernel(const float* __restrict__ in, const Weights* packed, float* out,
                  ConvShape shape) {
  extern __shared__ Shared shared[];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int steps = pieces(shape.channels, depth);
  const int filter_tiles = pieces(shape.filters, block_filters);
  const int filter_tile = blockIdx.x % filter_tiles;
  packed += filter_tile * steps;

  start_copies(shared->stages[0].weights, packed[0]);
  Tile tile(shape, blockIdx.x / filter_tiles * block_tiles + lane);
  tile.load(in, warp);

  Sums patches[warp_points];
  for (int step = 0; step < steps; ++step) {
    Stage& stage = shared->stages[step % 2];
    transform_pixels(tile, stage.pixels[warp], lane);
    wait_for_groups_but<0>();
    __syncthreads();  // this step's stage is whole, and all have finished with the other
    if (step + 1 < steps) {
      tile.load(in, warp + (step + 1) * depth);
      start_copies(shared->stages[(step + 1) % 2].weights, packed[step + 1]);
    }
#pragma unroll
    for (int c = 0; c < depth; ++c) {
#pragma unroll
      for (int p = 0; p < warp_points; ++p) {
        const int point = warp * warp_points + p;
        patches[p].add(Sums::read(&stage.pixels[c][point][lane_row() * quad],
                                  &stage.weights.values[c][point][lane_col() * quad]));
      }
    }
  }
  store_outputs(patches, *shared, tile, out, filter_tile * block_filters);
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  const Weights* packed = pack<TransformFilter>(weights, shape, gpu);
  warpcamp::check(cudaFuncSetAttribute(conv2d_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  conv2d_kernel<<<count_blocks(shape), block_size, sizeof(Shared), gpu.stream>>>(in, packed, out,
                                                                                 shape);
}

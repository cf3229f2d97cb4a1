// Do fewer multiplications, by Winograd's method in its plainest arrangement: a thread sums all 16
// points of one tile, for eight filters. It reads too much to be fast, which the next rung mends.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "transforms.cuh"

constexpr int warp_size = 32;
constexpr int thread_filters = block_filters / (block_size / warp_size);

__global__ void __launch_bounds__(block_size, 1)
    conv2d_kernel(const float* __restrict__ in, const Weights* packed, float* out,
                  ConvShape shape) {
  extern __shared__ Stage stages[];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int steps = pieces(shape.channels, depth);
  const int filter_tiles = pieces(shape.filters, block_filters);
  const int filter_tile = blockIdx.x % filter_tiles;
  packed += filter_tile * steps;

  start_copies(stages[0].weights, packed[0]);
  Tile tile(shape, blockIdx.x / filter_tiles * block_tiles + lane);
  tile.load(in, warp);

  float sums[thread_filters][points] = {};
  for (int step = 0; step < steps; ++step) {
    Stage& stage = stages[step % 2];
    transform_pixels(tile, stage.pixels[warp], lane);
    wait_for_groups_but<0>();
    __syncthreads();  // this step's stage is whole, and all have finished with the other
    if (step + 1 < steps) {
      tile.load(in, warp + (step + 1) * depth);
      start_copies(stages[(step + 1) % 2].weights, packed[step + 1]);
    }
#pragma unroll 1  // a channel is already over a hundred instructions
    for (int c = 0; c < depth; ++c) {
#pragma unroll
      for (int point = 0; point < points; ++point) {
        const float pixel = stage.pixels[c][point][lane];
        const float* weights = &stage.weights.values[c][point][warp * thread_filters];
#pragma unroll
        for (int f = 0; f < thread_filters; ++f) sums[f][point] += weights[f] * pixel;
      }
    }
  }
#pragma unroll
  for (int f = 0; f < thread_filters; ++f) {
    transform_back(tile, sums[f], out, filter_tile * block_filters + warp * thread_filters + f);
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  const Weights* packed = pack<TransformFilter>(weights, shape, gpu);
  warpcamp::check(cudaFuncSetAttribute(conv2d_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       2 * sizeof(Stage)));
  conv2d_kernel<<<count_blocks(shape), block_size, 2 * sizeof(Stage), gpu.stream>>>(in, packed, out,
                                                                                    shape);
}

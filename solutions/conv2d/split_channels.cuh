// Where there are too few tiles for the multiprocessors, several blocks share a tile's channels.
// The way back from Winograd's points is linear, so their outputs can simply be added.
#pragma once

#include <algorithm>

#include <warpcamp/error.hpp>

#include "winograd.cuh"

// blockIdx.y is the part. It sums over its own share of the channels, into an output of its own.
// Those follow one another in `out`. There are no more parts than steps.
static __global__ void __launch_bounds__(block_size, 1)
    conv2d_kernel(const float* __restrict__ in, const Weights* packed, float* out,
                  ConvShape shape) {
  extern __shared__ Shared shared[];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int all_steps = pieces(shape.channels, depth);
  const int first_step = blockIdx.y * all_steps / gridDim.y;
  const int steps = (blockIdx.y + 1) * all_steps / gridDim.y - first_step;
  const int first_channel = first_step * depth + warp;
  const int filter_tiles = pieces(shape.filters, block_filters);
  const int filter_tile = blockIdx.x % filter_tiles;
  packed += filter_tile * all_steps + first_step;
  out += size_t{blockIdx.y} * shape.images * shape.filters * shape.rows * shape.cols;

  start_copies(shared->stages[0].weights, packed[0]);
  Tile tile(shape, blockIdx.x / filter_tiles * block_tiles + lane);
  tile.load(in, first_channel);

  Sums patches[warp_points];
  for (int step = 0; step < steps; ++step) {
    Stage& stage = shared->stages[step % 2];
    transform_pixels(tile, stage.pixels[warp], lane);
    wait_for_groups_but<0>();
    __syncthreads();  // this step's stage is whole, and all have finished with the other
    if (step + 1 < steps) {
      tile.load(in, first_channel + (step + 1) * depth);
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

static __global__ void add_parts(const float* __restrict__ outputs, float* out, int size,
                                 int parts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  float sum = 0;
#pragma unroll 4
  for (int part = 0; part < parts; ++part) sum += outputs[part * size + i];
  out[i] = sum;
}

inline void convolve_in_parts(const float* in, const float* weights, float* out, ConvShape shape,
                              Gpu& gpu) {
  // As many as give every block a multiprocessor, and two steps to repay its way back.
  const int parts =
      std::max(1, std::min(gpu.sm_count / count_blocks(shape), pieces(shape.channels, depth) / 2));
  const int size = shape.images * shape.filters * shape.rows * shape.cols;
  float* outputs = parts == 1 ? out : gpu.scratch<float>(size_t{1} * parts * size);
  const Weights* packed = pack<TransformFilter>(weights, shape, gpu);
  warpcamp::check(cudaFuncSetAttribute(conv2d_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  conv2d_kernel<<<dim3(count_blocks(shape), parts), block_size, sizeof(Shared), gpu.stream>>>(
      in, packed, outputs, shape);
  if (parts == 1) return;
  add_parts<<<pieces(size, block_size), block_size, 0, gpu.stream>>>(outputs, out, size, parts);
}

// Where there are too few tiles for the multiprocessors, several blocks share a tile's channels.
// The way back from Winograd's points is linear, so their outputs can simply be added.
#pragma once

#include <algorithm>

#include "winograd.cuh"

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
  const int parts = std::min(gpu.sm_count / count_blocks(shape), pieces(shape.channels, depth) / 2);
  if (parts <= 1) return convolve_by_winograd(in, weights, out, shape, 1, gpu);
  const int size = shape.images * shape.filters * shape.rows * shape.cols;
  float* outputs = gpu.scratch<float>(size_t{1} * parts * size);
  convolve_by_winograd(in, weights, outputs, shape, parts, gpu);
  add_parts<<<pieces(size, block_size), block_size, 0, gpu.stream>>>(outputs, out, size, parts);
}

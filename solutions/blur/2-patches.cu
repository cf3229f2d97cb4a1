// Widen the strip to a patch of four columns. Their windows cover 8 pixels of a row, where four
// strips load 20. It is half as tall, so that its sums do not take too many registers.
// A stepping stone: neighbouring threads now load pixels that lie four apart.
#include <warpcamp/error.hpp>

#include "blur.hpp"

using lab::radius;
using lab::window_size;

constexpr int patch_rows = 4;
constexpr int patch_cols = 4;
constexpr int span = patch_cols + 2 * radius;

__constant__ float window[window_size][window_size];

__device__ int nearest(int index, int length) { return min(max(index, 0), length - 1); }

__device__ void load_span(const float* line, int left, int cols, float (&pixels)[span]) {
#pragma unroll
  for (int i = 0; i < span; ++i) pixels[i] = line[nearest(left + i - radius, cols)];
}

__device__ void store_sums(float* line, int left, int cols, const float (&sums)[patch_cols]) {
#pragma unroll
  for (int i = 0; i < patch_cols; ++i) {
    if (left + i < cols) line[left + i] = sums[i];
  }
}

__device__ void add_window_row(int y, const float (&pixels)[span], float (&sums)[patch_cols]) {
#pragma unroll
  for (int x = 0; x < window_size; ++x) {
#pragma unroll
    for (int i = 0; i < patch_cols; ++i) sums[i] += window[y][x] * pixels[i + x];
  }
}

__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  const int left = (blockIdx.x * blockDim.x + threadIdx.x) * patch_cols;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * patch_rows;
  if (top >= rows || left >= cols) return;

  float sums[patch_rows][patch_cols] = {};
#pragma unroll
  for (int line = 0; line < patch_rows + 2 * radius; ++line) {
    float pixels[span];
    load_span(in + nearest(top + line - radius, rows) * cols, left, cols, pixels);
#pragma unroll
    for (int y = 0; y < window_size; ++y) {
      if (line >= y && line - y < patch_rows) add_window_row(y, pixels, sums[line - y]);
    }
  }
#pragma unroll
  for (int i = 0; i < patch_rows; ++i) {
    if (top + i < rows) store_sums(out + (top + i) * cols, left, cols, sums[i]);
  }
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  warpcamp::check(cudaMemcpyToSymbolAsync(window, weights, sizeof window, 0, cudaMemcpyHostToDevice,
                                          gpu.stream));

  const dim3 block(32, 8);
  const dim3 grid((cols - 1) / (block.x * patch_cols) + 1, (rows - 1) / (block.y * patch_rows) + 1);
  blur_kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols);
}

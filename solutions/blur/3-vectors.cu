// Move a patch's rows as vectors. Three loads bring the 8 pixels that four windows cover in a row,
// and a warp's loads are coalesced again. Widths that vectors do not fit keep the single loads.
#include <warpcamp/error.hpp>

#include "blur.hpp"

using lab::radius;
using lab::window_size;

constexpr int patch_rows = 4;
constexpr int patch_cols = 4;
constexpr int span = patch_cols + 2 * radius;
static_assert(radius == 2, "the pixels on either side of a patch are loaded as one float2");

__constant__ float window[window_size][window_size];

__device__ int nearest(int index, int length) { return min(max(index, 0), length - 1); }

// A vector's address must be a multiple of its size. That holds in every row only if cols is a
// multiple of 4, and then no patch crosses the picture's edge either.
template <bool aligned>
__device__ void load_span(const float* line, int left, int cols, float (&pixels)[span]) {
  if constexpr (aligned) {
    const bool first = left == 0;
    const bool last = left + patch_cols == cols;
    const float4 own = *reinterpret_cast<const float4*>(line + left);
    const float2 before = *reinterpret_cast<const float2*>(line + (first ? left : left - radius));
    const float2 after =
        *reinterpret_cast<const float2*>(line + left + (last ? radius : patch_cols));
    pixels[0] = before.x;
    pixels[1] = first ? before.x : before.y;
    pixels[2] = own.x;
    pixels[3] = own.y;
    pixels[4] = own.z;
    pixels[5] = own.w;
    pixels[6] = last ? after.y : after.x;
    pixels[7] = after.y;
  } else {
#pragma unroll
    for (int i = 0; i < span; ++i) pixels[i] = line[nearest(left + i - radius, cols)];
  }
}

template <bool aligned>
__device__ void store_sums(float* line, int left, int cols, const float (&sums)[patch_cols]) {
  if constexpr (aligned) {
    *reinterpret_cast<float4*>(line + left) = {sums[0], sums[1], sums[2], sums[3]};
  } else {
#pragma unroll
    for (int i = 0; i < patch_cols; ++i) {
      if (left + i < cols) line[left + i] = sums[i];
    }
  }
}

__device__ void add_window_row(int y, const float (&pixels)[span], float (&sums)[patch_cols]) {
#pragma unroll
  for (int x = 0; x < window_size; ++x) {
#pragma unroll
    for (int i = 0; i < patch_cols; ++i) sums[i] += window[y][x] * pixels[i + x];
  }
}

template <bool aligned>
__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  const int left = (blockIdx.x * blockDim.x + threadIdx.x) * patch_cols;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * patch_rows;
  if (top >= rows || left >= cols) return;

  float sums[patch_rows][patch_cols] = {};
#pragma unroll
  for (int line = 0; line < patch_rows + 2 * radius; ++line) {
    float pixels[span];
    load_span<aligned>(in + nearest(top + line - radius, rows) * cols, left, cols, pixels);
#pragma unroll
    for (int y = 0; y < window_size; ++y) {
      if (line >= y && line - y < patch_rows) add_window_row(y, pixels, sums[line - y]);
    }
  }
#pragma unroll
  for (int i = 0; i < patch_rows; ++i) {
    if (top + i < rows) store_sums<aligned>(out + (top + i) * cols, left, cols, sums[i]);
  }
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  warpcamp::check(cudaMemcpyToSymbolAsync(window, weights, sizeof window, 0, cudaMemcpyHostToDevice,
                                          gpu.stream));

  const dim3 block(32, 8);
  const dim3 grid((cols - 1) / (block.x * patch_cols) + 1, (rows - 1) / (block.y * patch_rows) + 1);
  const auto kernel = cols % patch_cols == 0 ? blur_kernel<true> : blur_kernel<false>;
  kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols);
}

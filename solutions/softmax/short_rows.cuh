// Several rows to a warp. A row gets as few lanes as can hold it, a power of two, and shuffles that
// stay within those lanes merge all the warp's rows at once.
#pragma once

#include <bit>

#include <warpcamp/steps/pack.cuh>

#include "row.cuh"

using warpcamp::steps::load_pack;
using warpcamp::steps::Pack;
using warpcamp::steps::store_pack;

constexpr int short_block_size = 256;

// A thread makes `held` loads of `width` floats, which must divide cols.
template <int width, int held>
__global__ void __launch_bounds__(short_block_size)
    short_kernel(const float* __restrict__ x, float* y, int rows, int cols, int lane_bits) {
  const int lanes = 1 << lane_bits;
  const size_t row = (size_t{blockIdx.x} * short_block_size + threadIdx.x) >> lane_bits;
  const int first = (threadIdx.x & (lanes - 1)) * width;
  const size_t start = row * cols + first;
  const int left = row < rows ? cols - first : 0;  // A row past the end still joins the shuffles.

  Pack<width> packs[held];
#pragma unroll
  for (int i = 0; i < held; ++i) {
    for (float& value : packs[i].at) value = -INFINITY;
    if (const int col = i * lanes * width; col < left) packs[i] = load_pack<width>(x + start + col);
  }
  const auto for_each_value = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < held * width; ++i) visit(packs[i / width].at[i % width]);
  };

  float maximum = -FLT_MAX;
  for_each_value([&](float value) { maximum = fmaxf(maximum, value); });
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    maximum = fmaxf(maximum, __shfl_xor_sync(all_lanes, maximum, distance));
  }
  float sum = 0;
  for_each_value([&](float& value) { sum += value = __expf(value - maximum); });
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(all_lanes, sum, distance);
  }
  for_each_value([scale = 1 / sum](float& value) { value *= scale; });

#pragma unroll
  for (int i = 0; i < held; ++i) {
    if (const int col = i * lanes * width; col < left) store_pack(y + start + col, packs[i]);
  }
}

template <int width, int held>
void launch_short(const float* x, float* y, int rows, int cols, cudaStream_t stream) {
  const int lane_bits = std::bit_width(static_cast<unsigned>(cols - 1) / (width * held));
  const int blocks = 1 + (rows - 1) / (short_block_size >> lane_bits);
  short_kernel<width, held><<<blocks, short_block_size, 0, stream>>>(x, y, rows, cols, lane_bits);
}

// False if the rows are too long to gain. The loads are as wide as the rows' alignment allows, and
// a thread holds few enough that its row's lanes together still cover whole sectors.
inline bool try_short_rows(const float* x, float* y, int rows, int cols, cudaStream_t stream) {
  const bool is_aligned = cols % 4 == 0;
  if (cols > (is_aligned ? 16 : 8) * warp_size) return false;
  const auto launch = is_aligned ? (cols <= 8 * warp_size ? launch_short<4, 2> : launch_short<4, 4>)
                      : cols % 2 == 0     ? launch_short<2, 4>
                      : cols <= warp_size ? launch_short<1, 4>
                                          : launch_short<1, 8>;
  launch(x, y, rows, cols, stream);
  return true;
}

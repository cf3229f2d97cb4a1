#include <cfloat>

#include "softmax.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_warps = 16;
constexpr int cols_per_warp = 8 * warp_size;

// All 32 lanes must call this, and all get the result.
__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, once, and all get the result.
__device__ float block_sum(float value) {
  __shared__ float sums[most_warps];
  const int lane = threadIdx.x % warp_size;
  value = warp_sum(value);
  if (lane == 0) sums[threadIdx.x / warp_size] = value;
  __syncthreads();
  const int warps = blockDim.x / warp_size;
  return warp_sum(lane < warps ? sums[lane] : 0);
}

__global__ void softmax_kernel(const float* x, float* y, int cols) {
  x += size_t{blockIdx.x} * cols;
  y += size_t{blockIdx.x} * cols;

  // TODO: this is the formula as written, and exp overflows. Subtract the row's maximum, and find
  // it in the same pass as the sum. About 15 lines, here and in the two functions above.
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) sum += __expf(x[col]);
  const float scale = 1 / block_sum(sum);

  for (int col = threadIdx.x; col < cols; col += blockDim.x) y[col] = __expf(x[col]) * scale;
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  // A block for each row: one warp for a short row, and more for a long one.
  const int wanted = 1 + (cols - 1) / cols_per_warp;
  const int warps = wanted < most_warps ? wanted : most_warps;
  softmax_kernel<<<rows, warps * warp_size, 0, gpu.stream>>>(x, y, cols);
}

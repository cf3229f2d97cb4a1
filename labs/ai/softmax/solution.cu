#include <cfloat>

#include "softmax.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_warps = 16;
constexpr int cols_per_warp = 8 * warp_size;

// What is known of some of a row's elements: their maximum, and their sum of exp(x - maximum).
struct Partial {
  float maximum = -FLT_MAX;  // not -infinity, which a masked element would turn into NaN
  float sum = 0;
};

__device__ Partial merge(Partial a, Partial b) {
  const float maximum = fmaxf(a.maximum, b.maximum);
  return {maximum, a.sum * __expf(a.maximum - maximum) + b.sum * __expf(b.maximum - maximum)};
}

// All 32 lanes must call this, and all get the result.
__device__ Partial warp_merge(Partial mine) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    mine = merge(mine, {__shfl_xor_sync(all_lanes, mine.maximum, distance),
                        __shfl_xor_sync(all_lanes, mine.sum, distance)});
  }
  return mine;
}

// All threads of the block must call this, once, and all get the result.
__device__ Partial block_merge(Partial mine) {
  __shared__ float maxima[most_warps];
  __shared__ float sums[most_warps];
  const int lane = threadIdx.x % warp_size;
  mine = warp_merge(mine);
  if (lane == 0) {
    maxima[threadIdx.x / warp_size] = mine.maximum;
    sums[threadIdx.x / warp_size] = mine.sum;
  }
  __syncthreads();
  const int warps = blockDim.x / warp_size;
  return warp_merge(lane < warps ? Partial{maxima[lane], sums[lane]} : Partial{});
}

__global__ void softmax_kernel(const float* x, float* y, int cols) {
  x += size_t{blockIdx.x} * cols;
  y += size_t{blockIdx.x} * cols;

  Partial mine;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) mine = merge(mine, {x[col], 1});
  const Partial row = block_merge(mine);

  const float scale = 1 / row.sum;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    y[col] = __expf(x[col] - row.maximum) * scale;
  }
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  // A block for each row: one warp for a short row, and more for a long one.
  const int wanted = 1 + (cols - 1) / cols_per_warp;
  const int warps = wanted < most_warps ? wanted : most_warps;
  softmax_kernel<<<rows, warps * warp_size, 0, gpu.stream>>>(x, y, cols);
}

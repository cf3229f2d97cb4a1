#include "rmsnorm.hpp"

// Nothing in here can be seen from another file, so other labs may use the same names.
namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, once, and all get the result.
[[maybe_unused]] __device__ float block_sum(float value) {
  __shared__ float of_warps[most_threads / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_sum(value);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  return warp_sum(lane < blockDim.x / warp_size ? of_warps[lane] : 0);
}

// Whole warps that cover a row with so many columns for each thread, or else the largest block.
int threads_for(int cols, int cols_each) {
  const int threads = (1 + (cols - 1) / (cols_each * warp_size)) * warp_size;
  return threads < most_threads ? threads : most_threads;
}

__global__ void add_kernel(const float* x, float* residual, int cols) {
  const size_t start = size_t{blockIdx.x} * cols;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    residual[start + col] += x[start + col];
  }
}

__global__ void norm_kernel(const float* residual, const __nv_bfloat16* weight, float* out,
                            int cols, float epsilon) {
  const size_t start = size_t{blockIdx.x} * cols;

  // TODO: find the row's scale. Then do add_kernel's work here too. About 8 lines.
  const float scale = 1;

  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    out[start + col] = residual[start + col] * scale * __bfloat162float(weight[col]);
  }
}

}  // namespace

void lab::rmsnorm(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                  int rows, int cols, float epsilon, Gpu& gpu) {
  const int threads = threads_for(cols, 4);
  add_kernel<<<rows, threads, 0, gpu.stream>>>(x, residual, cols);
  norm_kernel<<<rows, threads, 0, gpu.stream>>>(residual, weight, out, cols, epsilon);
}

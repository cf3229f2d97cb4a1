// Give each thread one vector, and launch as many large blocks as that takes. With equal shares
// fixed in advance, the multiprocessors that finish first stand idle. Short blocks go to whichever
// has room, so all of them have work until the end.
#include "saxpy.hpp"

constexpr int block_size = 1024;
constexpr int per_block = 4 * block_size;

__device__ float4 scale_and_add(float a, float4 x, float4 y) {
  return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w};
}

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  // A float4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* x4 = reinterpret_cast<const float4*>(x);
  auto* y4 = reinterpret_cast<float4*>(y);
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (thread < n / 4) y4[thread] = scale_and_add(a, x4[thread], y4[thread]);

  // Up to three elements come after the last whole vector.
  const size_t tail = n / 4 * 4 + thread;
  if (tail < n) y[tail] = a * x[tail] + y[tail];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  const size_t blocks = (n + per_block - 1) / per_block;
  saxpy_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y, n);
}

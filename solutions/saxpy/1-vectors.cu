// Move four floats with each load and store. A thread waits as long for 16 bytes as for 4, so the
// same threads keep four times as many bytes on their way from memory.
#include "saxpy.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;  // 2,048 threads, as many as any multiprocessor holds

__device__ float4 scale_and_add(float a, float4 x, float4 y) {
  return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w};
}

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  // A float4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* x4 = reinterpret_cast<const float4*>(x);
  auto* y4 = reinterpret_cast<float4*>(y);
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = thread; i < n / 4; i += stride) y4[i] = scale_and_add(a, x4[i], y4[i]);

  // Up to three elements come after the last whole vector.
  const size_t tail = n / 4 * 4 + thread;
  if (tail < n) y[tail] = a * x[tail] + y[tail];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  const int blocks = gpu.sm_count * blocks_per_sm;
  saxpy_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y, n);
}

// The work-efficient up-sweep and down-sweep, in place in global memory, with a launch for each
// level.
#include "scan.hpp"

__global__ void up_sweep(unsigned* a, size_t n, size_t stride) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t i = (t + 1) * 2 * stride - 1;
  if (i < n) a[i] += a[i - stride];
}

__global__ void down_sweep(unsigned* a, size_t n, size_t stride) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t i = (t + 1) * 2 * stride - 1;
  if (i + stride < n) a[i + stride] += a[i];
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  cudaMemcpyAsync(out, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
  size_t stride = 1;
  for (; 2 * stride <= n; stride *= 2) {
    size_t pairs = n / (2 * stride);
    up_sweep<<<(pairs + 255) / 256, 256, 0, gpu.stream>>>(out, n, stride);
  }
  for (stride /= 2; stride >= 1; stride /= 2) {
    size_t pairs = n / (2 * stride);
    down_sweep<<<(pairs + 255) / 256, 256, 0, gpu.stream>>>(out, n, stride);
  }
}

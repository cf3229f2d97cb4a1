#include "debug.hpp"

using warpcamp::check;

constexpr int block_size = 256;

// from and to must not overlap: a thread reads samples whose new values other threads write.
__global__ void smooth_kernel(const float* from, float* to, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float left = from[i > 0 ? i - 1 : i];
  const float right = from[i + 1 < n ? i + 1 : i];
  to[i] = 0.25f * (left + 2 * from[i] + right);
}

void smooth(const float* from, float* to, size_t n, cudaStream_t stream) {
  const size_t blocks = (n + block_size - 1) / block_size;
  smooth_kernel<<<blocks, block_size, 0, stream>>>(from, to, n);
  check(cudaGetLastError());
}

void lab::debug(const float* in, float* out, size_t n, Gpu& gpu) {
  // Kernels in one stream run in order, so the second pass sees all of the first.
  float* halfway = gpu.scratch<float>(n);
  smooth(in, halfway, n, gpu.stream);
  smooth(halfway, out, n, gpu.stream);
}

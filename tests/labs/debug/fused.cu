// One kernel can do both passes, if each thread repeats its neighbours' first.
// expect: pass
#include "debug.hpp"

__device__ size_t before(size_t i) { return i > 0 ? i - 1 : i; }
__device__ size_t after(size_t i, size_t n) { return i + 1 < n ? i + 1 : i; }

__device__ float once(const float* in, size_t i, size_t n) {
  return 0.25f * in[before(i)] + 0.5f * in[i] + 0.25f * in[after(i, n)];
}

__global__ void twice_kernel(const float* in, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = (once(in, before(i), n) + once(in, after(i, n), n)) / 4 + once(in, i, n) / 2;
}

void lab::debug(const float* in, float* out, size_t n, Gpu& gpu) {
  twice_kernel<<<(n + 255) / 256, 256, 0, gpu.stream>>>(in, out, n);
  warpcamp::check(cudaPeekAtLastError());
}

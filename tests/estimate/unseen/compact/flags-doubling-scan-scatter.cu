// Writes an array of flags, scans it with a launch for each distance, and scatters.
#include "compact.hpp"

__global__ void mark(const int* in, unsigned* flags, size_t n, int threshold) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) flags[i] = in[i] >= threshold ? 1 : 0;
}

__global__ void scan_step(const unsigned* from, unsigned* to, size_t n, size_t d) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = i >= d ? from[i] + from[i - d] : from[i];
}

__global__ void scatter(const int* in, const unsigned* places, int* out, unsigned* count, size_t n,
                        int threshold) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (in[i] >= threshold) out[places[i] - 1] = in[i];
  if (i == n - 1) *count = places[i];
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  unsigned* a = gpu.scratch<unsigned>(n);
  unsigned* b = gpu.scratch<unsigned>(n);
  size_t blocks = (n + 511) / 512;
  mark<<<blocks, 512, 0, gpu.stream>>>(in, a, n, threshold);
  for (size_t d = 1; d < n; d *= 2) {
    scan_step<<<blocks, 512, 0, gpu.stream>>>(a, b, n, d);
    unsigned* t = a;
    a = b;
    b = t;
  }
  scatter<<<blocks, 512, 0, gpu.stream>>>(in, a, out, count, n, threshold);
}

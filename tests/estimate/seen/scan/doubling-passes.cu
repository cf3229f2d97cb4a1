// Hillis-Steele over the whole array: a launch for each distance, between two buffers.
#include <utility>

#include "scan.hpp"

__global__ void step(const unsigned* from, unsigned* to, size_t distance, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  to[i] = i >= distance ? from[i] + from[i - distance] : from[i];
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  unsigned* a = out;
  unsigned* b = gpu.scratch<unsigned>(n);
  cudaMemcpyAsync(a, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
  for (size_t distance = 1; distance < n; distance *= 2) {
    step<<<(n + 511) / 512, 512, 0, gpu.stream>>>(a, b, distance, n);
    std::swap(a, b);
  }
  if (a != out) cudaMemcpyAsync(out, a, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
}

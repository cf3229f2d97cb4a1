// A thread for each byte, with an atomic straight on the global counts.
#include "histogram.hpp"

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(&counts[bytes[i]], 1);
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  cudaMemset(counts, 0, 256 * sizeof(unsigned));
  size_t blocks = (n + 511) / 512;
  histogram_kernel<<<blocks, 512>>>(bytes, counts, n);
  cudaDeviceSynchronize();
}

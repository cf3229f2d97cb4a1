// Shared bins, but a thread has one byte, so a block merges as much as it counts.
#include "histogram.hpp"

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned bins[256];
  int t = threadIdx.x;
  if (t < 256) bins[t] = 0;
  __syncthreads();
  size_t i = (size_t)blockIdx.x * blockDim.x + t;
  if (i < n) atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  if (t < 256) atomicAdd(&counts[t], bins[t]);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<(n + 255) / 256, 256, 0, gpu.stream>>>(bytes, counts, n);
}

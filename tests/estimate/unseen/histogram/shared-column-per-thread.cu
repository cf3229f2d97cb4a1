// No shared atomics: each of a block's 32 threads has its own 256 bins in shared memory.
#include "histogram.hpp"

#define THREADS 32

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned bins[THREADS][256];
  int t = threadIdx.x;
  for (int v = 0; v < 256; v++) bins[t][v] = 0;
  for (size_t i = (size_t)blockIdx.x * THREADS + t; i < n; i += (size_t)gridDim.x * THREADS) {
    bins[t][bytes[i]]++;
  }
  __syncthreads();
  for (int v = t; v < 256; v += THREADS) {
    unsigned total = 0;
    for (int other = 0; other < THREADS; other++) total += bins[other][v];
    atomicAdd(&counts[v], total);
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  size_t blocks = n / 8192 + 1;
  if (blocks > gpu.sm_count * 4) blocks = gpu.sm_count * 4;
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<blocks, THREADS, 0, gpu.stream>>>(bytes, counts, n);
}

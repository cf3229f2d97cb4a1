// Shared bins for each block, and a grid-stride loop that reads a byte at a time.
#include "histogram.hpp"

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  size_t stride = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&bins[bytes[i]], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<gpu.sm_count * 4, 256, 0, gpu.stream>>>(bytes, counts, n);
}

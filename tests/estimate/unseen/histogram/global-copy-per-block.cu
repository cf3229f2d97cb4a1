// Each block counts into its own copy of the bins in global memory, and a second kernel adds the
// copies.
#include "histogram.hpp"

__global__ void count_kernel(const unsigned char* bytes, unsigned* copies, size_t n) {
  unsigned* mine = copies + blockIdx.x * 256;
  size_t stride = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&mine[bytes[i]], 1u);
  }
}

__global__ void merge_kernel(const unsigned* copies, unsigned* counts, int blocks) {
  unsigned total = 0;
  for (int b = 0; b < blocks; b++) total += copies[b * 256 + threadIdx.x];
  counts[threadIdx.x] = total;
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  size_t blocks = (n + 4095) / 4096;
  if (blocks > 512) blocks = 512;
  unsigned* copies = gpu.scratch<unsigned>(blocks * 256);
  cudaMemsetAsync(copies, 0, blocks * 256 * sizeof(unsigned), gpu.stream);
  count_kernel<<<blocks, 256, 0, gpu.stream>>>(bytes, copies, n);
  merge_kernel<<<1, 256, 0, gpu.stream>>>(copies, counts, blocks);
}

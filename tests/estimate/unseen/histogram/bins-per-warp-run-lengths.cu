// Shared bins for each warp; a thread walks 64 neighbouring bytes and adds runs of equal ones at
// once.
#include "histogram.hpp"

constexpr int warps = 8;
constexpr int per_thread = 64;

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned bins[warps][256];
  for (int w = 0; w < warps; w++) bins[w][threadIdx.x] = 0;
  __syncthreads();

  int warp = threadIdx.x / 32;
  size_t start = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  int last = 0;
  unsigned run = 0;
  for (size_t i = start; i < start + per_thread && i < n; i++) {
    int v = bytes[i];
    if (v != last && run > 0) {
      atomicAdd(&bins[warp][last], run);
      run = 0;
    }
    last = v;
    run++;
  }
  if (run > 0) atomicAdd(&bins[warp][last], run);
  __syncthreads();

  unsigned total = 0;
  for (int w = 0; w < warps; w++) total += bins[w][threadIdx.x];
  atomicAdd(&counts[threadIdx.x], total);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  size_t per_block = 256 * per_thread;
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<(n + per_block - 1) / per_block, 256, 0, gpu.stream>>>(bytes, counts, n);
}

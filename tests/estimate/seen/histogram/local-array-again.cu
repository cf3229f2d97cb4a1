// Each thread counts 4,096 consecutive bytes in an array of its own, then merges it.
#include "histogram.hpp"

constexpr size_t chunk = 4096;

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  size_t start = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  if (start >= n) return;
  unsigned mine[256];
  for (int v = 0; v < 256; v++) mine[v] = 0;
  for (size_t i = start; i < start + chunk && i < n; i++) mine[bytes[i]]++;
  for (int v = 0; v < 256; v++) {
    if (mine[v] > 0) atomicAdd(&counts[v], mine[v]);
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  size_t threads = (n + chunk - 1) / chunk;
  cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<(threads + 127) / 128, 128, 0, gpu.stream>>>(bytes, counts, n);
}

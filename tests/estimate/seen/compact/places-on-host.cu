// The GPU flags the elements, the host numbers the flags, and the GPU scatters.
#include <vector>

#include "compact.hpp"

__global__ void flag(const int* in, unsigned* flags, size_t n, int threshold) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) flags[i] = in[i] >= threshold;
}

__global__ void scatter(const int* in, const unsigned* places, int* out, size_t n, int threshold) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] >= threshold) out[places[i]] = in[i];
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  unsigned* places = gpu.scratch<unsigned>(n);
  size_t blocks = (n + 255) / 256;
  flag<<<blocks, 256>>>(in, places, n, threshold);
  std::vector<unsigned> host(n);
  cudaMemcpy(host.data(), places, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned total = 0;
  for (size_t i = 0; i < n; i++) {
    unsigned kept = host[i];
    host[i] = total;
    total += kept;
  }
  cudaMemcpy(places, host.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemcpy(count, &total, sizeof(unsigned), cudaMemcpyHostToDevice);
  scatter<<<blocks, 256>>>(in, places, out, n, threshold);
}

// Each step reads elements that other threads are overwriting.
// expect on sim: race
// expect on gpu: wrong-value "threads race"
// line: out[i] += out[i - distance]
#include "scan.hpp"

__global__ void add_earlier(unsigned* out, size_t n, size_t distance) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= distance && i < n) out[i] += out[i - distance];
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  cudaMemcpyAsync(out, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
  for (size_t distance = 1; distance < n; distance *= 2) {
    add_earlier<<<(n + 255) / 256, 256, 0, gpu.stream>>>(out, n, distance);
  }
}

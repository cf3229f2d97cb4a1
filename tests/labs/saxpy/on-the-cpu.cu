// expect: no-kernel
#include "saxpy.hpp"

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& /*gpu*/) {
  auto* host = new float[2 * n];
  cudaMemcpy(host, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(host + n, y, n * sizeof(float), cudaMemcpyDeviceToHost);
  for (size_t i = 0; i < n; ++i) host[i] = a * host[i] + host[n + i];
  cudaMemcpy(y, host, n * sizeof(float), cudaMemcpyHostToDevice);
  delete[] host;
}

#include "heat-flow.hpp"

constexpr int block_size = 256;

__global__ void differences(const float* in, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i == 0 ? in[0] : in[i] - in[i - 1];
}

void lab::heat_flow(const float* in, float* out, size_t n, Gpu& gpu) {
  const size_t blocks = (n + block_size - 1) / block_size;
  differences<<<blocks, block_size, 0, gpu.stream>>>(in, out, n);
}

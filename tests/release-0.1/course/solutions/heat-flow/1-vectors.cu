// Move 16 bytes with each load and store, so that four times as many are in flight.
#include "heat-flow.hpp"

constexpr int block_size = 256;

__global__ void differences(const float* in, float* out, size_t n) {
  const size_t first = 4 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= n) {
    const float4 v = *reinterpret_cast<const float4*>(in + first);
    const float left = first == 0 ? 0 : in[first - 1];
    *reinterpret_cast<float4*>(out + first) = {v.x - left, v.y - v.x, v.z - v.y, v.w - v.z};
  } else {
    for (size_t i = first; i < n; ++i) out[i] = i == 0 ? in[0] : in[i] - in[i - 1];
  }
}

void lab::heat_flow(const float* in, float* out, size_t n, Gpu& gpu) {
  const size_t blocks = (n + 4 * block_size - 1) / (4 * block_size);
  differences<<<blocks, block_size, 0, gpu.stream>>>(in, out, n);
}

// TODO: there are three bugs here, and `./warpcamp check debug` finds each in turn. About 6 lines.
#include "debug.hpp"

using warpcamp::check;

constexpr int block_size = 256;

__global__ void smooth_kernel(const float* from, float* to, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i > n) return;
  const float left = from[i > 0 ? i - 1 : i];
  const float right = from[i + 1 < n ? i + 1 : i];
  to[i] = 0.25f * (left + 2 * from[i] + right);
}

void smooth(const float* from, float* to, size_t n, cudaStream_t stream) {
  const size_t blocks = (n + block_size - 1) / block_size;
  smooth_kernel<<<block_size, blocks, 0, stream>>>(from, to, n);
}

void lab::debug(const float* in, float* out, size_t n, Gpu& gpu) {
  smooth(in, out, n, gpu.stream);
  smooth(out, out, n, gpu.stream);
}

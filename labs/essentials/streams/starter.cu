#include <warpcamp/error.hpp>

#include "streams.hpp"

using warpcamp::check;

constexpr int block_size = 256;

// Computes out[first] up to out[last - 1]. It reads `in` from before `first` as well.
__global__ void moving_sum(const int* in, int* out, size_t first, size_t last, int window) {
  const size_t i = first + size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= last) return;
  const int terms = min(i + 1, static_cast<size_t>(window));
  int sum = 0;
  for (int back = 0; back < terms; ++back) sum += in[i - back];
  out[i] = sum;
}

void lab::streams(const int* in, int* out, size_t n, int window, Gpu& gpu) {
  int* device_in = gpu.scratch<int>(n);
  int* device_out = gpu.scratch<int>(n);
  // TODO: these three steps take turns. Cut the work into chunks, give each step a stream, and link
  // a chunk's steps with events. The kernel can stay as it is. About 25 lines.
  const size_t bytes = n * sizeof(int);
  const size_t blocks = (n + block_size - 1) / block_size;
  check(cudaMemcpyAsync(device_in, in, bytes, cudaMemcpyHostToDevice, gpu.stream));
  moving_sum<<<blocks, block_size, 0, gpu.stream>>>(device_in, device_out, 0, n, window);
  check(cudaMemcpyAsync(out, device_out, bytes, cudaMemcpyDeviceToHost, gpu.stream));
}

#include "graphs.hpp"

constexpr int block_size = 256;

__global__ void accelerate(const int* position, int* velocity, int n) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  const int left = i > 0 ? position[i - 1] : 0;
  const int right = i + 1 < n ? position[i + 1] : 0;
  velocity[i] += left - 2 * position[i] + right;
}

__global__ void advance(int* position, const int* velocity, int n) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) position[i] += velocity[i];
}

__global__ void record(const int* position, int* sound, int n, int step) {
  sound[step] = position[n / 2];
}

void lab::graphs(int* position, int* velocity, int* sound, int n, int steps, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  // TODO: capture one step into a graph, and launch that graph for each step. About 12 lines.
  for (int step = 0; step < steps; ++step) {
    accelerate<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, n);
    advance<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, n);
    record<<<1, 1, 0, gpu.stream>>>(position, sound, n, step);
  }
}

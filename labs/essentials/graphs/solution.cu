#include <warpcamp/error.hpp>

#include "graphs.hpp"

using warpcamp::check;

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

// Every launch of a graph passes the same arguments, so the step is counted in device memory.
__global__ void record(const int* position, int* sound, int n, int* step) {
  sound[(*step)++] = position[n / 2];
}

void lab::graphs(int* position, int* velocity, int* sound, int n, int steps, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  int* step = gpu.scratch<int>(1);
  check(cudaMemsetAsync(step, 0, sizeof *step, gpu.stream));

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(gpu.stream, cudaStreamCaptureModeGlobal));
  accelerate<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, n);
  advance<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, n);
  record<<<1, 1, 0, gpu.stream>>>(position, sound, n, step);
  check(cudaStreamEndCapture(gpu.stream, &graph));

  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph));
  for (int i = 0; i < steps; ++i) check(cudaGraphLaunch(executable, gpu.stream));

  check(cudaGraphExecDestroy(executable));  // launches that are still queued will finish
  check(cudaGraphDestroy(graph));
}

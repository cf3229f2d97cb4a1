// Let the thread that moves the middle point record it. A graph makes a kernel cheaper to start,
// but the cheapest kernel is one that is not there.
#include <warpcamp/error.hpp>

#include "graphs.hpp"

using warpcamp::check;

constexpr int block_size = 256;
constexpr int steps_per_graph = 32;  // a longer graph takes longer to build

__global__ void accelerate(const int* position, int* velocity, int n) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  const int left = i > 0 ? position[i - 1] : 0;
  const int right = i + 1 < n ? position[i + 1] : 0;
  velocity[i] += left - 2 * position[i] + right;
}

// Every launch of a graph passes the same arguments, so the step is counted in device memory.
__global__ void advance(int* position, const int* velocity, int* sound, int n, int* step) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  const int moved = position[i] + velocity[i];
  position[i] = moved;
  if (i == n / 2) sound[(*step)++] = moved;
}

void lab::graphs(int* position, int* velocity, int* sound, int n, int steps, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  int* step = gpu.scratch<int>(1);
  check(cudaMemsetAsync(step, 0, sizeof *step, gpu.stream));
  const auto launch_steps = [&](int count) {
    for (int i = 0; i < count; ++i) {
      accelerate<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, n);
      advance<<<blocks, block_size, 0, gpu.stream>>>(position, velocity, sound, n, step);
    }
  };
  launch_steps(steps % steps_per_graph);  // these run while the host builds the graph

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(gpu.stream, cudaStreamCaptureModeGlobal));
  launch_steps(steps_per_graph);
  check(cudaStreamEndCapture(gpu.stream, &graph));

  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph));
  for (int i = 0; i < steps / steps_per_graph; ++i) check(cudaGraphLaunch(executable, gpu.stream));

  check(cudaGraphExecDestroy(executable));  // launches that are still queued will finish
  check(cudaGraphDestroy(graph));
}

// Write the new positions to a second array. Only the danger of moving a point that a neighbour has
// yet to read kept the two kernels apart, so now a step is one kernel.
#include <utility>

#include <warpcamp/error.hpp>

#include "graphs.hpp"

using warpcamp::check;

constexpr int block_size = 256;
constexpr int steps_per_graph = 32;  // a longer graph takes longer to build
static_assert(steps_per_graph % 2 == 0, "each launch of the graph must start from the same array");

// Every launch of a graph passes the same arguments, so the step is counted in device memory.
__global__ void take_step(const int* position, int* next, int* velocity, int* sound, int n,
                          int* step) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  const int left = i > 0 ? position[i - 1] : 0;
  const int right = i + 1 < n ? position[i + 1] : 0;
  const int speed = velocity[i] + left - 2 * position[i] + right;
  const int moved = position[i] + speed;
  velocity[i] = speed;
  next[i] = moved;
  if (i == n / 2) sound[(*step)++] = moved;
}

void lab::graphs(int* position, int* velocity, int* sound, int n, int steps, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  int* step = gpu.scratch<int>(1);
  check(cudaMemsetAsync(step, 0, sizeof *step, gpu.stream));
  int* current = position;
  int* next = gpu.scratch<int>(n);
  const auto launch_steps = [&](int count) {
    for (int i = 0; i < count; ++i) {
      take_step<<<blocks, block_size, 0, gpu.stream>>>(current, next, velocity, sound, n, step);
      std::swap(current, next);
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
  if (current != position) {
    check(
        cudaMemcpyAsync(position, current, n * sizeof(int), cudaMemcpyDeviceToDevice, gpu.stream));
  }

  check(cudaGraphExecDestroy(executable));  // launches that are still queued will finish
  check(cudaGraphDestroy(graph));
}

// Ask for the next eight rows before eliminating these. With a handful of warps, no other is sure
// to be loading while this one computes, so each keeps loads of its own in flight all the time.
#include "systems.cuh"

constexpr int batch = 8;

__global__ void __launch_bounds__(most_threads, 2) solve_kernel(Systems systems) {
  extern __shared__ Reduced kept[];
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems.count) return;

  Reduced above = {0, 0};
  Row next[batch];
#pragma unroll
  for (int b = 0; b < batch; ++b) next[b] = systems.load(b, system);
  for (int first = 0; first < systems.rows; first += batch) {
    Row loaded[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      loaded[b] = next[b];
      next[b] = systems.load(first + batch + b, system);
    }
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      above = eliminate(loaded[b], above);
      if (first + b < systems.rows) kept[(first + b) * blockDim.x + threadIdx.x] = above;
    }
  }
  substitute(systems, system, kept);
}

void lab::occupancy(float* lower, float* diagonal, float* upper, float* x, int rows, int systems,
                    Gpu& gpu) {
  launch(solve_kernel, {lower, diagonal, upper, x, rows, systems}, gpu);
}

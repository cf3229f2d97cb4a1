// Load eight rows before eliminating any. Shared memory leaves room for few warps and many
// registers each, so let every thread have eight times as many bytes on their way.
#include "systems.cuh"

constexpr int batch = 8;

__global__ void solve_kernel(Systems systems) {
  extern __shared__ Reduced kept[];
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems.count) return;

  Reduced above = {0, 0};
  for (int first = 0; first < systems.rows; first += batch) {
    Row loaded[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) loaded[b] = systems.load(first + b, system);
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

// Wait for the sum inside the kernel. A barrier for the whole grid takes the place of a memset, a
// second launch and the tickets, which are most of the time for a short vector.
#include "sums.cuh"

__global__ void normalize_kernel(const float4* x, float4* y, float* length, size_t vectors,
                                 float* partials) {
  const auto grid = cg::this_grid();
  float sum = 0;
  for (size_t i = grid.thread_rank(); i < vectors; i += grid.size()) sum += squares_of(x[i]);

  const float root = sqrtf(grid_sum(sum, partials));
  if (grid.thread_rank() == 0) *length = root;

  const float scale = 1 / root;
  for (size_t i = grid.thread_rank(); i < vectors; i += grid.size()) y[i] = scaled(x[i], scale);
}

void lab::cooperative_groups(const float* x, float* y, float* length, size_t n, Gpu& gpu) {
  const size_t vectors = n / 4;
  const size_t blocks = blocks_for(normalize_kernel, vectors, gpu);
  launch_together(normalize_kernel, blocks, x, y, length, vectors, gpu);
}

// Use the smallest group that holds the vector. If one block's registers do, its own barrier is
// enough, and nothing has to go through L2 and back.
#include "sums.cuh"

constexpr int batch = 8;  // vectors that a thread holds

__global__ void __launch_bounds__(block_size, 2)
    normalize_kernel(const float4* x, float4* y, float* length, size_t vectors, float* partials) {
  const auto grid = cg::this_grid();
  const size_t stride = grid.size();
  const size_t turn = batch * stride;
  size_t first = grid.thread_rank();
  float4 held[batch];
  const auto load = [&] {
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      const size_t i = first + b * stride;
      held[b] = i < vectors ? x[i] : float4{};
    }
  };

  float sum = 0;
  for (;; first += turn) {
    load();
#pragma unroll
    for (const float4& vector : held) sum += squares_of(vector);
    if (first + turn >= vectors) break;
  }

  const float root = sqrtf(gridDim.x == 1 ? block_sum(sum) : grid_sum(sum, partials));
  if (grid.thread_rank() == 0) *length = root;

  const float scale = 1 / root;
  while (true) {
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      const size_t i = first + b * stride;
      if (i < vectors) y[i] = scaled(held[b], scale);
    }
    if (first < turn) break;
    first -= turn;
    load();
  }
}

void lab::cooperative_groups(const float* x, float* y, float* length, size_t n, Gpu& gpu) {
  const size_t vectors = n / 4;
  const bool fits_one_block = vectors <= batch * block_size;
  const size_t blocks = fits_one_block ? 1 : blocks_for(normalize_kernel, vectors, gpu);
  launch_together(normalize_kernel, blocks, x, y, length, vectors, gpu);
}

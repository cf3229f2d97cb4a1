// Ask for everything at the start, the weights too, and keep it in registers. A row then costs one
// trip to memory, and nothing is loaded after the barrier.
#include "rmsnorm.hpp"
#include "row_fours.cuh"

namespace {

// A thread holds `held` pieces of four columns.
template <int held>
__global__ void __launch_bounds__(most_threads)
    rmsnorm_kernel(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                   int cols, float epsilon) {
  const size_t start = size_t{blockIdx.x} * cols;
  const auto for_each_piece = [cols](auto visit) {
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if (const int col = 4 * (i * blockDim.x + threadIdx.x); col < cols) visit(i, col);
    }
  };

  // No store stands among these loads, as the compiler could not move a load past it.
  Four sums[held] = {};
  Four more[held] = {};
  uint2 weights[held] = {};
  for_each_piece([&](int i, int col) {
    sums[i] = load_pack<4>(residual + start + col);
    more[i] = load_pack<4>(x + start + col);
    weights[i] = load_weights(weight + col);
  });

  float squares = 0;
  for_each_piece([&](int i, int col) {
    squares += add_and_square(sums[i], more[i]);
    store_pack(residual + start + col, sums[i]);
  });
  const float scale = rsqrtf(block_sum(squares) / cols + epsilon);

  for_each_piece([&](int i, int col) {
    store_pack(out + start + col, normalised(sums[i], scale, weights[i]));
  });
}

}  // namespace

void lab::rmsnorm(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                  int rows, int cols, float epsilon, Gpu& gpu) {
  // Several blocks should share a multiprocessor, so that one loads while another adds up.
  constexpr int wanted_threads = 512;
  const int held = cols <= 4 * wanted_threads ? 1 : cols <= 8 * wanted_threads ? 2 : 4;
  const auto kernel = held == 1   ? rmsnorm_kernel<1>
                      : held == 2 ? rmsnorm_kernel<2>
                                  : rmsnorm_kernel<4>;
  kernel<<<rows, threads_for(cols, 4 * held), 0, gpu.stream>>>(x, residual, weight, out, cols,
                                                               epsilon);
}

// Feed the tensor cores without waiting. cp.async fetches the tiles two steps ahead, past the
// registers, into a ring of three stages.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "load_fragments.cuh"
#include "panel_copies.cuh"
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

constexpr int tile = 128;
constexpr int warp_tile = 64;
constexpr int fragments = warp_tile / 16;
constexpr int block_size = 4 * warp_size;
constexpr int stages = 3;

struct Stage {
  Panel<tile> a;
  Panel<tile> b;
};

__global__ void __launch_bounds__(block_size)
    multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  extern __shared__ Stage ring[];
  const int first_row = blockIdx.y * tile;
  const int first_col = blockIdx.x * tile;
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;
  const int steps = tiles_in(a.cols, panel_cols);

  const auto fetch = [&](int step) {
    if (step < steps) {
      copy_panel_async<block_size>(ring[step % stages].a, a, first_row, step * panel_cols);
      copy_panel_async<block_size>(ring[step % stages].b, b, first_col, step * panel_cols);
    }
    commit_copies();  // even an empty group, so that the waits can count alike to the end
  };
  for (int step = 0; step < stages - 1; ++step) fetch(step);

  Sums<warp_tile> sums[fragments] = {};
  for (int step = 0; step < steps; ++step) {
    // One barrier says both that this step's tiles are here, and that the last step's are free.
    wait_for_copies<stages - 2>();
    __syncthreads();
    fetch(step + stages - 1);

    Stage& stage = ring[step % stages];
#pragma unroll
    for (int depth = 0; depth < panel_cols; depth += 16) {
      Fragment from_b[fragments];
#pragma unroll
      for (int j = 0; j < fragments; ++j) {
        from_b[j] = load_right_fragment(stage.b, warp_col + 16 * j, depth);
      }
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
        const Fragment from_a = load_fragment(stage.a, warp_row + 16 * i, depth);
#pragma unroll
        for (int j = 0; j < fragments; ++j) multiply_add(sums[i], 16 * j, from_a, from_b[j]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    store_sums(sums[i], c, first_row + warp_row + 16 * i, first_col + warp_col);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  constexpr int shared_bytes = stages * sizeof(Stage);
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       shared_bytes));
  const dim3 blocks(tiles_in(c.cols, tile), tiles_in(c.rows, tile));
  multiply_kernel<<<blocks, block_size, shared_bytes, gpu.stream>>>(a, b, c);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

// Use each value twice as often. A block makes 128 x 128 of c, which halves what comes from global
// memory, and a warp 64 x 64, so a fragment that ldmatrix loads serves four products.
// needs: sm_80
#include "load_fragments.cuh"
#include "load_tile.cuh"
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

constexpr int tile = 128;
constexpr int warp_tile = 64;
constexpr int fragments = warp_tile / 16;
constexpr int block_size = 4 * warp_size;

__global__ void multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  __shared__ Panel<tile> a_tile;
  __shared__ Panel<tile> b_tile;
  const int first_row = blockIdx.y * tile;
  const int first_col = blockIdx.x * tile;
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;

  Sums<warp_tile> sums[fragments] = {};
  for (int first_k = 0; first_k < a.cols; first_k += panel_cols) {
    load_tile<block_size>(a_tile, a, first_row, first_k);
    load_tile<block_size>(b_tile, b, first_col, first_k);
    __syncthreads();
#pragma unroll
    for (int depth = 0; depth < panel_cols; depth += 16) {
      Fragment from_b[fragments];
#pragma unroll
      for (int j = 0; j < fragments; ++j) {
        from_b[j] = load_right_fragment(b_tile, warp_col + 16 * j, depth);
      }
#pragma unroll
      for (int i = 0; i < fragments; ++i) {
        const Fragment from_a = load_fragment(a_tile, warp_row + 16 * i, depth);
#pragma unroll
        for (int j = 0; j < fragments; ++j) multiply_add(sums[i], 16 * j, from_a, from_b[j]);
      }
    }
    __syncthreads();  // The next step overwrites the tiles.
  }

#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    store_sums(sums[i], c, first_row + warp_row + 16 * i, first_col + warp_col);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  const dim3 blocks(tiles_in(c.cols, tile), tiles_in(c.rows, tile));
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, c);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_padded_rows(multiply, a, b, c, m, n, k, gpu);
}

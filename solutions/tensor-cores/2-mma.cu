// Go beneath wmma, to ldmatrix and mma. Each lane now says where its row lies, which the next rung
// needs, and knows which sums it holds, so they go to c with no detour through shared memory.
// needs: sm_80
#include <warpcamp/steps/mma.cuh>

#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

constexpr int tile = 64;
constexpr int warp_tile = 32;
constexpr int fragments = warp_tile / 16;
constexpr int block_size = 4 * warp_size;

// The spare 16 bytes put a column's rows in different banks.
constexpr int pitch = panel_cols + 8;

// Eight neighbouring threads take a row. Zeros stand in for whatever lies outside the matrix.
__device__ void load_tile(__half (&to)[tile][pitch], Matrix<const __half> from, int first_row,
                          int first_col) {
  constexpr int chunks_per_row = panel_cols / chunk_cols;
  const int col = threadIdx.x % chunks_per_row * chunk_cols;
#pragma unroll
  for (int pass = 0; pass < tile; pass += block_size / chunks_per_row) {
    const int row = pass + threadIdx.x / chunks_per_row;
    uint4 chunk = {};
    if (first_row + row < from.rows && first_col + col < from.cols)
      chunk = *reinterpret_cast<const uint4*>(from.at(first_row + row, first_col + col));
    *reinterpret_cast<uint4*>(&to[row][col]) = chunk;
  }
}

/// 16 x 16 values: upper left, lower left, upper right and lower right quarter.
__device__ Fragment load_fragment(const __half (&from)[tile][pitch], int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  return load_quarters(&from[first_row + lane % 16][first_col + lane / 16 * 8]);
}

/// The same values, for a right-hand factor. They are asked for in another order, which puts the
/// two quarters of each mma in neighbouring registers. Otherwise they would have to be moved there.
__device__ Fragment load_right_fragment(const __half (&from)[tile][pitch], int first_row,
                                        int first_col) {
  const int lane = threadIdx.x % warp_size;
  const Fragment loaded =
      load_quarters(&from[first_row + lane / 16 * 8 + lane % 8][first_col + lane / 8 % 2 * 8]);
  return {loaded.at[0], loaded.at[2], loaded.at[1], loaded.at[3]};
}

__global__ void multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  __shared__ __align__(16) __half a_tile[tile][pitch];
  __shared__ __align__(16) __half b_tile[tile][pitch];
  const int first_row = blockIdx.y * tile;
  const int first_col = blockIdx.x * tile;
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;

  Sums<warp_tile> sums[fragments] = {};
  for (int first_k = 0; first_k < a.cols; first_k += panel_cols) {
    load_tile(a_tile, a, first_row, first_k);
    load_tile(b_tile, b, first_col, first_k);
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

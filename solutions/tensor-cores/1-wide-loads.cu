// Load 16 bytes at a time. An address and a bounds check then serve eight halves, and a step of 64
// along k reads whole lines of 128 bytes.
#include <mma.h>

#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"

namespace wmma = nvcuda::wmma;

constexpr int block_size = 4 * warp_size;
constexpr int tile = 64;  // A block makes 64 x 64 of c.
constexpr int side = 16;  // of a fragment
constexpr int span = 2;   // A warp makes 2 x 2 fragments: a quarter of the tile.

// The spare 16 bytes put a column's rows in different banks, and keep each row aligned for wmma.
constexpr int pitch = panel_cols + 8;
constexpr int result_pitch = tile + 8;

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

__global__ void multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  __shared__ __align__(32) __half a_tile[tile][pitch];
  __shared__ __align__(32) __half b_tile[tile][pitch];
  __shared__ __align__(32) float result[tile][result_pitch];
  const int first_row = blockIdx.y * tile;
  const int first_col = blockIdx.x * tile;
  const int warp_row = threadIdx.x / warp_size / 2 * span * side;
  const int warp_col = threadIdx.x / warp_size % 2 * span * side;

  wmma::fragment<wmma::accumulator, side, side, side, float> sums[span][span];
  for (auto& row : sums) {
    for (auto& sum : row) wmma::fill_fragment(sum, 0);
  }

  for (int first_k = 0; first_k < a.cols; first_k += panel_cols) {
    load_tile(a_tile, a, first_row, first_k);
    load_tile(b_tile, b, first_col, first_k);
    __syncthreads();
    for (int d = 0; d < panel_cols; d += side) {
      // The rows of b are the columns of the right-hand factor.
      wmma::fragment<wmma::matrix_a, side, side, side, __half, wmma::row_major> from_a[span];
      wmma::fragment<wmma::matrix_b, side, side, side, __half, wmma::col_major> from_b[span];
      for (int i = 0; i < span; ++i) {
        wmma::load_matrix_sync(from_a[i], &a_tile[warp_row + i * side][d], pitch);
        wmma::load_matrix_sync(from_b[i], &b_tile[warp_col + i * side][d], pitch);
      }
      for (int i = 0; i < span; ++i) {
        for (int j = 0; j < span; ++j) wmma::mma_sync(sums[i][j], from_a[i], from_b[j], sums[i][j]);
      }
    }
    __syncthreads();  // The next step overwrites the tiles.
  }

  // A fragment is stored whole, so it cannot go straight to the edge of c.
  for (int i = 0; i < span; ++i) {
    for (int j = 0; j < span; ++j) {
      wmma::store_matrix_sync(&result[warp_row + i * side][warp_col + j * side], sums[i][j],
                              result_pitch, wmma::mem_row_major);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < tile * tile; i += block_size) {
    const int row = first_row + i / tile;
    const int col = first_col + i % tile;
    if (row < c.rows && col < c.cols) *c.at(row, col) = __float2half(result[i / tile][i % tile]);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  const dim3 blocks(tiles_in(c.cols, tile), tiles_in(c.rows, tile));
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, c);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_padded_rows(multiply, a, b, c, m, n, k, gpu);
}

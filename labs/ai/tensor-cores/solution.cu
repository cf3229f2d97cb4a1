#include <mma.h>

#include "tensor-cores.hpp"

namespace wmma = nvcuda::wmma;

constexpr int warp_size = 32;
constexpr int block_size = 4 * warp_size;
constexpr int tile = 64;   // A block makes 64 x 64 of c,
constexpr int depth = 32;  // and moves this far along k in a step.
constexpr int side = 16;   // of a fragment
constexpr int span = 2;    // A warp makes 2 x 2 fragments: a quarter of the tile.

// The spare 16 bytes put a column's rows in different banks, and keep each row aligned for wmma.
constexpr int pitch = depth + 8;
constexpr int result_pitch = tile + 8;

// Zeros stand in for whatever lies outside the matrix.
__device__ void load_tile(__half (&to)[tile][pitch], const __half* from, int rows, int k,
                          int first_row, int first_k) {
  for (int i = threadIdx.x; i < tile * depth; i += block_size) {
    const int row = first_row + i / depth;
    const int col = first_k + i % depth;
    to[i / depth][i % depth] = row < rows && col < k ? from[row * k + col] : __half{};
  }
}

__global__ void multiply_kernel(const __half* a, const __half* b, __half* c, int m, int n, int k) {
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

  for (int first_k = 0; first_k < k; first_k += depth) {
    load_tile(a_tile, a, m, k, first_row, first_k);
    load_tile(b_tile, b, n, k, first_col, first_k);
    __syncthreads();
    for (int d = 0; d < depth; d += side) {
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
    if (row < m && col < n) c[row * n + col] = __float2half(result[i / tile][i % tile]);
  }
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  const dim3 blocks((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

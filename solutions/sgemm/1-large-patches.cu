// Give each thread 8 x 8 sums. It reads twice as much from shared memory for four times the
// arithmetic, which is enough for the arithmetic to set the pace.
#include "sgemm.hpp"

constexpr int side = 16;  // a block is side x side threads
constexpr int block_size = side * side;
constexpr int patch = 8;            // a thread computes patch x patch elements of c,
constexpr int tile = patch * side;  // and a block tile x tile,
constexpr int depth = 16;           // taking this many terms of each sum at a step

// The whole block copies the part of `matrix` that starts at (first_row, first_col).
// What lies outside the matrix becomes zero, which adds nothing to a sum.
template <int tile_rows, int tile_cols>
__device__ void load_tile(float (&to)[tile_rows][tile_cols], const float* matrix, int rows,
                          int cols, int first_row, int first_col) {
#pragma unroll
  for (int first = 0; first < tile_rows * tile_cols; first += block_size) {
    const int y = (first + threadIdx.x) / tile_cols;
    const int x = (first + threadIdx.x) % tile_cols;
    const int row = first_row + y;
    const int col = first_col + x;
    to[y][x] = row < rows && col < cols ? matrix[row * cols + col] : 0;
  }
}

// Two blocks a multiprocessor, so that one multiplies while the other waits for its loads.
__global__ void __launch_bounds__(block_size, 2)
    sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][depth];
  __shared__ float b_tile[depth][tile];
  const int tiles_across = (n + tile - 1) / tile;
  const int first_row = blockIdx.x / tiles_across * tile;
  const int first_col = blockIdx.x % tiles_across * tile;
  const int y = threadIdx.x / side;
  const int x = threadIdx.x % side;

  // A thread's rows and columns lie `side` apart, so that its neighbours' lie next to its own.
  float sums[patch][patch] = {};
  for (int first_k = 0; first_k < k; first_k += depth) {
    load_tile(a_tile, a, m, k, first_row, first_k);
    load_tile(b_tile, b, k, n, first_k, first_col);
    __syncthreads();
#pragma unroll
    for (int p = 0; p < depth; ++p) {
      float from_a[patch];
      float from_b[patch];
      for (int i = 0; i < patch; ++i) from_a[i] = a_tile[y + i * side][p];
      for (int j = 0; j < patch; ++j) from_b[j] = b_tile[p][x + j * side];
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();  // the next step overwrites the tiles
  }

  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) {
      const int row = first_row + y + i * side;
      const int col = first_col + x + j * side;
      if (row < m && col < n) c[row * n + col] = sums[i][j];
    }
  }
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  // One dimension for all the tiles, as a grid's y stops at 65,535.
  const int tiles = ((m + tile - 1) / tile) * ((n + tile - 1) / tile);
  sgemm_kernel<<<tiles, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

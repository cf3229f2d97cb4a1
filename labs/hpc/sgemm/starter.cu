#include "sgemm.hpp"

constexpr int side = 16;  // a block is side x side threads
constexpr int block_size = side * side;
constexpr int tile = side;  // and computes tile x tile elements of c,
constexpr int depth = 16;   // taking this many terms of each sum at a step

// The whole block copies the part of `matrix` that starts at (first_row, first_col).
template <int tile_rows, int tile_cols>
__device__ void load_tile(float (&to)[tile_rows][tile_cols], const float* matrix, int rows,
                          int cols, int first_row, int first_col) {
#pragma unroll
  for (int first = 0; first < tile_rows * tile_cols; first += block_size) {
    const int y = (first + threadIdx.x) / tile_cols;
    const int x = (first + threadIdx.x) % tile_cols;
    const int row = first_row + y;
    const int col = first_col + x;
    // TODO 1: a tile can stick out of the matrix. This line and the store to c need a change each.
    to[y][x] = matrix[row * cols + col];
  }
}

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[tile][depth];
  __shared__ float b_tile[depth][tile];
  const int tiles_across = (n + tile - 1) / tile;
  const int first_row = blockIdx.x / tiles_across * tile;
  const int first_col = blockIdx.x % tiles_across * tile;
  const int y = threadIdx.x / side;
  const int x = threadIdx.x % side;

  // TODO 2: make the tile 4 * side wide, and give each thread 4 x 4 sums. About 12 more lines.
  float sum = 0;
  for (int first_k = 0; first_k < k; first_k += depth) {
    load_tile(a_tile, a, m, k, first_row, first_k);
    load_tile(b_tile, b, k, n, first_k, first_col);
    __syncthreads();
#pragma unroll
    for (int p = 0; p < depth; ++p) sum += a_tile[y][p] * b_tile[p][x];
    __syncthreads();  // the next step overwrites the tiles
  }
  c[(first_row + y) * n + first_col + x] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  // One dimension for all the tiles, as a grid's y stops at 65,535.
  const int tiles = ((m + tile - 1) / tile) * ((n + tile - 1) / tile);
  sgemm_kernel<<<tiles, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

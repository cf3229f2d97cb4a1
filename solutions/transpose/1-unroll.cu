// Unroll the loops. With a trip count that the compiler knows, the loop tests and much of the index
// arithmetic vanish, and a thread issues its four loads back to back.
#include "transpose.hpp"

constexpr int tile_size = 32;
constexpr int block_rows = 8;
constexpr int per_thread = tile_size / block_rows;

__host__ __device__ int tiles_along(int length) { return (length - 1) / tile_size + 1; }

// Rows and columns each fit an int, but their product may not.
__device__ size_t offset(size_t row, size_t col, size_t width) { return row * width + col; }

// __restrict__ promises that the two do not overlap, which frees the compiler to reorder accesses.
__global__ void transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                                 int cols) {
  // The spare column puts neighbours in a column in neighbouring banks.
  __shared__ float tile[tile_size][tile_size + 1];

  const int first_row = blockIdx.x / tiles_along(cols) * tile_size;
  const int first_col = blockIdx.x % tiles_along(cols) * tile_size;
  const int x = threadIdx.x;

  // Nothing in this loop uses a loaded value, so no load waits for the one before it.
  float values[per_thread];
#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    const int row = first_row + i * block_rows + threadIdx.y;
    const int col = first_col + x;
    values[i] = row < rows && col < cols ? in[offset(row, col, cols)] : 0;
  }
#pragma unroll
  for (int i = 0; i < per_thread; ++i) tile[i * block_rows + threadIdx.y][x] = values[i];
  __syncthreads();

#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    const int y = i * block_rows + threadIdx.y;
    const int row = first_row + x;
    const int col = first_col + y;
    if (row < rows && col < cols) out[offset(col, row, rows)] = tile[x][y];
  }
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  // The tiles are numbered along x alone, because a grid's y stops at 65,535.
  const int tiles = tiles_along(rows) * tiles_along(cols);
  transpose_kernel<<<tiles, dim3(tile_size, block_rows), 0, gpu.stream>>>(in, out, rows, cols);
}

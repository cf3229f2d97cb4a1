#include <mma.h>

#include "tensor-cores.hpp"

namespace wmma = nvcuda::wmma;

constexpr int warp_size = 32;
constexpr int block_size = 4 * warp_size;
constexpr int tile = 64;   // A block makes 64 x 64 of c,
constexpr int depth = 32;  // and moves this far along k in a step.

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

  for (int first_k = 0; first_k < k; first_k += depth) {
    load_tile(a_tile, a, m, k, first_row, first_k);
    load_tile(b_tile, b, n, k, first_col, first_k);
    __syncthreads();
    // TODO: this loop rounds to half after every product, and leaves the tensor cores idle. Give
    // each warp a quarter of the tile, as wmma fragments that keep their sums in float through all
    // the steps, and store those in `result` at the end. About 20 lines.
    for (int i = threadIdx.x; i < tile * tile; i += block_size) {
      const int row = i / tile;
      const int col = i % tile;
      if (first_row + row >= m || first_col + col >= n) continue;
      __half sum = first_k == 0 ? 0 : result[row][col];
      for (int d = 0; d < depth; ++d) sum += a_tile[row][d] * b_tile[col][d];
      result[row][col] = sum;
    }
    __syncthreads();  // The next step overwrites the tiles.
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

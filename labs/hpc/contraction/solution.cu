// The first half is the solution of sgemm.
#include "contraction.hpp"

constexpr int side = 16;  // a block is side x side threads
constexpr int block_size = side * side;
constexpr int patch = 4;            // a thread computes patch x patch elements of c,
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

__global__ void __launch_bounds__(block_size)
    multiply_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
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

// c = a b, where a is m x k and b is k x n.
void multiply(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  // One dimension for all the tiles, as a grid's y stops at 65,535.
  const int tiles = ((m + tile - 1) / tile) * ((n + tile - 1) / tile);
  multiply_kernel<<<tiles, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

constexpr int rank = 4;

// A number for each of a tensor's indices. A tensor with fewer begins with extents of 1.
struct Indices {
  int of[rank];
};

// A thread for each output, so that the stores are coalesced whatever the loads are.
__global__ void permute_kernel(const float* in, float* out, int size, Indices out_extents,
                               Indices in_strides) {
  const int index = blockIdx.x * block_size + threadIdx.x;
  if (index >= size) return;
  int rest = index;
  int source = 0;
  for (int i = rank - 1; i >= 0; --i) {
    source += rest % out_extents.of[i] * in_strides.of[i];
    rest /= out_extents.of[i];
  }
  out[index] = in[source];
}

// A copy of `in` whose index number i is in's index number order.of[i].
const float* permute(const float* in, Indices extents, Indices order, Gpu& gpu) {
  Indices strides{};
  int size = 1;
  for (int i = rank - 1; i >= 0; --i) {
    strides.of[i] = size;
    size *= extents.of[i];
  }
  Indices out_extents{};
  Indices in_strides{};
  for (int i = 0; i < rank; ++i) {
    out_extents.of[i] = extents.of[order.of[i]];
    in_strides.of[i] = strides.of[order.of[i]];
  }
  float* out = gpu.scratch<float>(size);
  const int blocks = (size + block_size - 1) / block_size;
  permute_kernel<<<blocks, block_size, 0, gpu.stream>>>(in, out, size, out_extents, in_strides);
  return out;
}

// Each array is named for the order of its indices.
void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents extents, Gpu& gpu) {
  const auto [nx, ns, nb, nw] = extents;  // a is as long as x, t as s, y as b, and v as w
  const int size = nx * ns * nb * nw;

  float* xwsb = gpu.scratch<float>(size);
  multiply(left, state, xwsb, nx * nw, ns * nb, nx, gpu);

  const float* xbws = permute(xwsb, {nx, nw, ns, nb}, {0, 3, 1, 2}, gpu);
  const float* wstv = permute(op, {nw, nw, ns, ns}, {0, 3, 2, 1}, gpu);
  float* xbtv = gpu.scratch<float>(size);
  multiply(xbws, wstv, xbtv, nx * nb, ns * nw, nw * ns, gpu);

  const float* xtvb = permute(xbtv, {nx, nb, ns, nw}, {0, 2, 3, 1}, gpu);
  const float* vby = permute(right, {1, nb, nw, nb}, {0, 2, 3, 1}, gpu);
  multiply(xtvb, vby, out, nx * ns, nb, nw * nb, gpu);
}

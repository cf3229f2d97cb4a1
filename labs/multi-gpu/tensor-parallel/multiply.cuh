// What the lab gives you: a plain tiled product, of matrices that may be stored either way round.
#pragma once

#include <warpcamp/error.hpp>

struct Matrix {
  const float* data;
  int rows;
  int cols;
  int row_stride = cols;
  int col_stride = 1;

  Matrix transposed() const { return {data, cols, rows, col_stride, row_stride}; }

  // Beyond its edges it is 0, so a tile may hang over them.
  __device__ float at(int row, int col) const {
    return row < rows && col < cols ? data[row * row_stride + col * col_stride] : 0.0f;
  }
};

constexpr int tile = 16;

__global__ void multiply_kernel(Matrix a, Matrix b, float* product) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int col = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < a.cols; start += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a.at(row, start + threadIdx.x);
    b_tile[threadIdx.y][threadIdx.x] = b.at(start + threadIdx.y, col);
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  if (row < a.rows && col < b.cols) product[row * b.cols + col] = sum;
}

// The product is a.rows x b.cols, and row-major. a.cols must equal b.rows.
inline void multiply(const Matrix& a, const Matrix& b, float* product, cudaStream_t stream) {
  const dim3 grid((b.cols + tile - 1) / tile, (a.rows + tile - 1) / tile);
  multiply_kernel<<<grid, dim3(tile, tile), 0, stream>>>(a, b, product);
  warpcamp::check_launch();
}

// A matrix of halves in global memory, and a panel of one in shared memory. The helpers for tensor
// cores all build on these.
#pragma once

#include <cuda_fp16.h>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int chunk_cols = 8;   // 16 bytes: the unit of every copy and of the swizzle
constexpr int panel_cols = 64;  // 128 bytes: once across the 32 banks

/// How many tiles it takes to cover `size`.
__host__ __device__ constexpr int tiles_in(int size, int tile) { return (size + tile - 1) / tile; }

/// Row-major, in global memory. Rows are `pitch` values apart, and each starts on a chunk.
template <class Half>
struct Matrix {
  Half* data;
  int rows;
  int cols;
  int pitch;

  __device__ Half* at(int row, int col) const { return data + size_t{1} * row * pitch + col; }
};

/// Where a tile starts: its first row and column, and which matrix if there are several.
struct Corner {
  int row;
  int col;
  int matrix = 0;
};

/// Room for 64 columns of a tile in shared memory, with no padding. TMA and wgmma expect the chunks
/// of each row in the order that they call the 128-byte swizzle. They take a row's number from its
/// address, hence the alignment.
template <int rows>
struct alignas(1024) Panel {
  __half values[rows][panel_cols];
};

/// The block's dynamic shared memory, as a `Shared`. An extern array can have only one type in a
/// file, and this serves any number of them.
template <class Shared>
__device__ Shared& shared_as() {
  extern __shared__ __align__(1024) Panel<8> all_panels[];
  return *reinterpret_cast<Shared*>(all_panels);
}

/// PTX addresses shared memory with 32 bits.
__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

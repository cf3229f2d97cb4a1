// Cuts a matrix into tiles of equally many nonzeros, whatever rows they are in.
#pragma once

#include "conjugate_gradients.cuh"
#include "spmv.hpp"

inline constexpr int block_size = 256;
inline constexpr int entries_per_thread = 7;
inline constexpr int tile_size = block_size * entries_per_thread;

// Tile t has a part in the rows from first_rows[t] to first_rows[t + 1]. Its neighbours may have a
// part in those two as well, so they are cleared here and then added to.
static __global__ void find_first_rows(lab::Csr a, int tiles, int* first_rows, double* y) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  // The last row that starts at or before the tile. Empty rows at either end need a tile too.
  int low = tile == tiles ? a.rows - 1 : 0;
  int high = tile == 0 ? 0 : a.rows - 1;
  while (low < high) {
    const int middle = high - (high - low) / 2;
    if (a.row_starts[middle] <= tile * tile_size) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  first_rows[tile] = low;
  y[low] = 0;
}

// Marks the line as the first to leave the cache, as __ldcs does for a load.
__device__ inline void store_streaming(double* address, double value) {
  asm volatile("st.global.cs.f64 [%0], %1;" : : "l"(address), "d"(value) : "memory");
}

struct Range {
  int begin = 0;
  int end = 0;
};

// The row's nonzeros, or none if it is past `last_row`.
__device__ inline Range range_of(const lab::Csr& a, int row, int last_row) {
  if (row > last_row) return {};
  return {__ldg(&a.row_starts[row]), __ldg(&a.row_starts[row + 1])};
}

// The tile's first and last rows may go on in other tiles. The rest are its own.
__device__ inline void deliver(double sum, double* y, int row, int first_row, int last_row) {
  if (row == first_row || row == last_row) {
    atomicAdd(&y[row], sum);
  } else if (row < last_row) {
    store_streaming(&y[row], sum);
  }
}

// A thread's nonzeros. All loads are issued before any is used.
class Entries {
 public:
  // __ldcs marks data that is read only once, so that it does not push x out of the cache.
  __device__ Entries(const lab::Csr& a, int start, int size) {
#pragma unroll
    for (int i = 0; i < entries_per_thread; ++i) {
      const int k = i * block_size + threadIdx.x;
      columns_[i] = k < size ? __ldcs(&a.columns[start + k]) : 0;
    }
#pragma unroll
    for (int i = 0; i < entries_per_thread; ++i) {
      const int k = i * block_size + threadIdx.x;
      values_[i] = k < size ? __ldcs(&a.values[start + k]) : 0;
    }
  }

  __device__ void multiply(const double* x, double* products) const {
#pragma unroll
    for (int i = 0; i < entries_per_thread; ++i) {
      products[i * block_size + threadIdx.x] = values_[i] * __ldg(&x[columns_[i]]);
    }
  }

 private:
  int columns_[entries_per_thread];
  double values_[entries_per_thread];
};

void spmv_in_tiles(auto kernel, const lab::Csr& a, const double* x, double* y, int iterations,
                   double* u, Gpu& gpu) {
  const int tiles = a.nonzeros == 0 ? 1 : (a.nonzeros + tile_size - 1) / tile_size;
  int* first_rows = gpu.scratch<int>(tiles + 1);
  const auto multiply = [&](const double* in, double* out) {
    find_first_rows<<<tiles / block_size + 1, block_size, 0, gpu.stream>>>(a, tiles, first_rows,
                                                                           out);
    kernel<<<tiles, block_size, 0, gpu.stream>>>(a, first_rows, in, out);
  };
  multiply(x, y);
  if (iterations > 0) solve(multiply, a.rows, y, iterations, u, gpu);
}

// One thread's share of a matrix product: a patch of sums in registers, fed by 16-byte reads.
#pragma once

#include <cuda_runtime.h>

constexpr int warp_size = 32;
constexpr int quad = 4;  // floats in a 16-byte vector

// The lanes of a warp form a grid of 4 x 8, numbered in a zigzag:
//
//    0  2  4  6  8 10 12 14      Neighbours then read the same vector of a, or of b. Shared memory
//    1  3  5  7  9 11 13 15      hands such a vector to both at once, and serves the warp in two
//   16 18 20 22 24 26 28 30      passes where 32 separate vectors take four.
//   17 19 21 23 25 27 29 31
constexpr int lanes_down = 4;
constexpr int lanes_across = 8;

inline __device__ int lane_row() { return threadIdx.x % warp_size / 16 * 2 + threadIdx.x % 2; }
inline __device__ int lane_col() { return threadIdx.x / 2 % lanes_across; }

// A thread owns runs of four rows, and of four columns. Between its runs lie those of the other
// `lanes` along that side, so the warp reads one unbroken stretch of shared memory at a time.
constexpr __device__ int spread(int index, int lanes) {
  return index / quad * quad * lanes + index % quad;
}

template <int count>
__device__ void read_runs(float (&to)[count], const float* from, int lanes) {
#pragma unroll
  for (int i = 0; i < count; i += quad) {
    const float4 run = *reinterpret_cast<const float4*>(from + spread(i, lanes));
    to[i] = run.x;
    to[i + 1] = run.y;
    to[i + 2] = run.z;
    to[i + 3] = run.w;
  }
}

// A vector lies in consecutive registers, where each sum would share a register bank with its
// factor all through the main loop. Adding 0 gives the compiler copies to put there.
inline __device__ void store_run(float* to, const float* run, int room, bool is_aligned) {
  if (is_aligned) {
    *reinterpret_cast<float4*>(to) = {run[0] + 0, run[1] + 0, run[2] + 0, run[3] + 0};
    return;
  }
#pragma unroll
  for (int i = 0; i < quad; ++i) {
    if (i < room) to[i] = run[i];
  }
}

template <int rows, int cols>
struct Patch {
  // The factors for one value of k: part of a column of a, and part of a row of b.
  struct Factors {
    float a[rows];
    float b[cols];
  };

  float sums[rows][cols] = {};

  // Each pointer is to this thread's first value, and is aligned to 16 bytes.
  static __device__ Factors read(const float* a_column, const float* b_row) {
    Factors factors;
    read_runs(factors.a, a_column, lanes_down);
    read_runs(factors.b, b_row, lanes_across);
    return factors;
  }

  // Down one column and up the next. Each multiply-add then shares a factor with the one before,
  // which the hardware keeps at hand and need not fetch from the registers again.
  __device__ void add(const Factors& factors) {
#pragma unroll
    for (int j = 0; j < cols; ++j) {
#pragma unroll
      for (int step = 0; step < rows; ++step) {
        const int i = j % 2 == 0 ? step : rows - 1 - step;
        sums[i][j] += factors.a[i] * factors.b[j];
      }
    }
  }

  // c is m x n, and this thread's first sum belongs at (first_row, first_col).
  __device__ void store(float* c, int m, int n, int first_row, int first_col) const {
#pragma unroll
    for (int i = 0; i < rows; ++i) {
      const int row = first_row + spread(i, lanes_down);
#pragma unroll
      for (int j = 0; j < cols; j += quad) {
        const int col = first_col + spread(j, lanes_across);
        if (row < m && col < n) store_run(&c[row * n + col], &sums[i][j], n - col, n % quad == 0);
      }
    }
  }
};

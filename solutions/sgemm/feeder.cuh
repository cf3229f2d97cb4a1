// Brings tiles of a and b to shared memory by asynchronous copies.
#pragma once

#include <warpcamp/steps/float_copies.cuh>

#include "patch.cuh"

constexpr __host__ __device__ int tiles_in(int size, int tile) { return (size - 1) / tile + 1; }

struct Product {
  const float* a;  // m x k
  const float* b;  // k x n
  float* c;        // m x n
  int m;
  int n;
  int k;
};

// Walks along k, and starts this thread's copies for one stage after another. Whatever lies outside
// the matrices arrives as zeros, so edges need no code of their own.
// a is copied a float at a time, as it has to be transposed, and b `width` floats at a time.
template <class Stage, int width>
class Feeder {
 public:
  // For the tile of c at (first_row, first_col), and `count` terms of its sums from first_k on.
  __device__ Feeder(const Product& product, int first_row, int first_col, int first_k, int count)
      : a_y_(threadIdx.x / sector),
        a_p_(threadIdx.x % sector),
        b_p_(threadIdx.x / b_threads_across),
        b_x_(threadIdx.x % b_threads_across * width),
        n_(product.n),
        k_(product.k),
        rows_left_(product.m - first_row - a_y_),
        cols_left_(n_ - first_col - b_x_),
        k_left_(count),
        a_(product.a + (first_row + a_y_) * k_ + first_k + a_p_),
        b_(product.b + (first_k + b_p_) * n_ + first_col + b_x_) {}

  // The copies are one group, and the next call takes the next step.
  __device__ void fill(Stage& stage) {
#pragma unroll
    for (int y = 0; y < Stage::rows; y += Stage::threads / sector) {
#pragma unroll
      for (int p = 0; p < Stage::depth; p += sector) {
        start_copy<1>(&stage.a[a_p_ + p][a_y_ + y], a_ + y * k_ + p,
                      y < rows_left_ && a_p_ + p < k_left_);
      }
    }
#pragma unroll
    for (int p = 0; p < Stage::depth; p += Stage::threads / b_threads_across) {
#pragma unroll
      for (int x = 0; x < Stage::cols; x += b_threads_across * width) {
        start_copy<width>(&stage.b[b_p_ + p][b_x_ + x], b_ + p * n_ + x,
                          x < cols_left_ && b_p_ + p < k_left_);
      }
    }
    end_copy_group();
    a_ += Stage::depth;
    b_ += Stage::depth * n_;
    k_left_ -= Stage::depth;
  }

 private:
  // The floats in 32 bytes, the least that is worth copying from a row.
  static constexpr int sector = 8;
  static constexpr int b_threads_across =
      Stage::cols < quad * warp_size ? Stage::cols / quad : warp_size;

  int a_y_, a_p_, b_p_, b_x_;  // this thread's first place in each tile
  ptrdiff_t n_, k_;            // wide, as addresses are also formed for what is outside
  int rows_left_, cols_left_, k_left_;
  const float* a_;
  const float* b_;
};

// Copies that can be dealt out among the products.
#pragma once

#include <warpcamp/steps/chunk_copies.cuh>

#include "stage.cuh"

/// Walks along k, and starts this thread's copies for each stage one at a time. Whatever lies
/// outside the matrices is not read, and arrives as zeros. a and b have the same pitch.
class Feeder {
 public:
  static constexpr int rows_per_pass = block_size / (panel_cols / chunk_cols);
  static constexpr int passes = tile / rows_per_pass;
  static constexpr int copies = 2 * passes;

  __device__ Feeder(Matrix<const __half> a, Matrix<const __half> b, int first_row, int first_col)
      : from_{a.at(first_row + row_, col_), b.at(first_col + row_, col_)},
        rows_left_{a.rows - first_row - row_, b.rows - first_col - row_},
        cols_left_(a.cols - col_),
        pass_stride_(size_t{rows_per_pass} * a.pitch) {}

  __device__ void copy(Stage& stage, int number) const {
    const int side = number / passes;
    const int pass = number % passes;
    const int bytes = 2 * min(max(cols_left_, 0), chunk_cols);
    copy_chunk_async(
        chunk_at(side == 0 ? stage.a : stage.b, row_, col_) + pass * rows_per_pass * panel_cols,
        from_[side] + pass * pass_stride_, pass * rows_per_pass < rows_left_[side] ? bytes : 0);
  }

  __device__ void advance() {
    for (const __half*& from : from_) from += panel_cols;
    cols_left_ -= panel_cols;
  }

 private:
  int row_ = threadIdx.x / (panel_cols / chunk_cols);
  int col_ = threadIdx.x % (panel_cols / chunk_cols) * chunk_cols;
  const __half* from_[2];
  int rows_left_[2];
  int cols_left_;
  size_t pass_stride_;
};

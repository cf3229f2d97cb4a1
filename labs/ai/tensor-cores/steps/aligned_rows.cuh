// The steps copy 16 bytes at a time, so every row must start on a multiple of 16 bytes. Networks
// are sized so that theirs do. Any other matrix takes a detour through a copy with padded rows.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/steps/half_matrix.cuh>

/// Calls multiply(a, b, c, gpu) with the three as matrices whose rows are aligned. Anything may lie
/// between a row's last column and its pitch, and in c it may be overwritten.
template <class Multiply>
void with_aligned_rows(Multiply multiply, const __half* a, const __half* b, __half* c, int m, int n,
                       int k, Gpu& gpu) {
  const auto padded = [&](int rows, int cols) {
    const int pitch = tiles_in(cols, chunk_cols) * chunk_cols;
    return Matrix<__half>{gpu.scratch<__half>(size_t{1} * rows * pitch), rows, cols, pitch};
  };
  const auto copy = [&](Matrix<__half> to, const __half* from, int from_pitch) {
    warpcamp::check(cudaMemcpy2DAsync(to.data, to.pitch * sizeof(__half), from,
                                      from_pitch * sizeof(__half), to.cols * sizeof(__half),
                                      to.rows, cudaMemcpyDeviceToDevice, gpu.stream));
  };
  const auto input = [&](const __half* data, int rows) -> Matrix<const __half> {
    if (k % chunk_cols == 0) return {data, rows, k, k};
    const Matrix<__half> aligned = padded(rows, k);
    copy(aligned, data, k);
    return {aligned.data, rows, k, aligned.pitch};
  };

  const Matrix<__half> result{c, m, n, n};
  const Matrix<__half> output = n % chunk_cols == 0 ? result : padded(m, n);
  multiply(input(a, m), input(b, n), output, gpu);
  if (output.data != c) copy(result, output.data, output.pitch);
}

/// The same, but each row of a and b is filled up with zeros, so its last chunk can be used whole.
template <class Multiply>
void with_padded_rows(Multiply multiply, const __half* a, const __half* b, __half* c, int m, int n,
                      int k, Gpu& gpu) {
  // Only a copy has padding, so this never writes to the caller's a and b.
  const auto clear_padding = [&](Matrix<const __half> matrix) {
    if (matrix.pitch == matrix.cols) return matrix;
    warpcamp::check(cudaMemset2DAsync(
        const_cast<__half*>(matrix.data) + matrix.cols, matrix.pitch * sizeof(__half), 0,
        (matrix.pitch - matrix.cols) * sizeof(__half), matrix.rows, gpu.stream));
    return matrix;
  };
  const auto clear_and_multiply = [&](auto left, auto right, Matrix<__half> result, Gpu&) {
    multiply(clear_padding(left), clear_padding(right), result, gpu);
  };
  with_aligned_rows(clear_and_multiply, a, b, c, m, n, k, gpu);
}

#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// How many values each index takes.
struct Extents {
  int left;   ///< a and x
  int site;   ///< s and t
  int right;  ///< b and y
  int link;   ///< w and v
};

/// Contracts a network of four tensors:
///
///   out[x][t][y] = the sum over a, s, b, w and v of
///       left[x][w][a] * state[a][s][b] * op[w][v][t][s] * right[y][v][b]
///
/// Group and order the sums as you like, in full single precision. All are row-major device arrays,
/// and `out` starts as garbage. Extents are at least 1. Neither a tensor's size nor the product of
/// the four extents is more than 2^30, so an int can index them.
void contraction(const float* left, const float* state, const float* op, const float* right,
                 float* out, Extents extents, Gpu& gpu);

}  // namespace lab

using lab::Extents;

// A product that takes the norm of its vector on the way in, and hands its rows to an Ending in
// pairs. An Ending has the `distance` between a pair's rows, a multiple of 4, and is called with
// the lower row and both results.
#pragma once

#include <type_traits>

#include "row_group.cuh"

namespace {

constexpr int group_pairs = group_rows / 2;

struct Plain {
  const float* x;
};

struct Normed {
  const float* x;
  const __nv_bfloat16* weight;
  float epsilon;
};

// One thread's part in a product.
template <class Input, class Ending>
struct Product {
  static constexpr bool is_normed = std::is_same_v<Input, Normed>;

  // The group's first four rows are neighbours, and the others are their partners.
  __device__ int row_of(int i) const {
    const unsigned pair = blockIdx.x * group_pairs;
    return pair + (pair / ending.distance + i / group_pairs) * ending.distance + i % group_pairs;
  }

  __device__ void load_weights(int col) {
    tile.load(matrix, [this](int i) { return row_of(i); }, col);
    if constexpr (is_normed) norm_weights = EightWeights::at(in.weight + col);
  }

  __device__ void add_products(int col) {
    EightFloats x = EightFloats::at(in.x + col);
    if constexpr (is_normed) {
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        sums[group_rows] += x[i] * x[i];
        x[i] *= norm_weights[i];
      }
    }
    tile.add_products(x, sums);
  }

  __device__ void add_turns_from(int first) {
    for (int col = first; col < matrix.cols; col += 8 * blockDim.x) {
      load_weights(col);
      add_products(col);
    }
  }

  // The norm's scale is the same for every column, so it can wait until the sums are done.
  __device__ void finish() const {
    float total = block_sums(sums);
    if (threadIdx.x >= warp_size) return;
    if constexpr (is_normed) {
      const float squares = __shfl_sync(all_lanes, total, group_rows);
      total *= rsqrtf(squares / matrix.cols + in.epsilon);
    }
    const float partner = __shfl_down_sync(all_lanes, total, group_pairs);
    if (threadIdx.x < group_pairs) ending(row_of(threadIdx.x), total, partner);
  }

  lab::Matrix matrix;
  Input in;
  Ending ending;
  Tile tile;
  EightWeights norm_weights;
  float sums[group_rows + is_normed];  // The last is that of the vector's squares.
};

struct Store {
  float* out;
  int rows;
  int distance = group_pairs;

  __device__ void operator()(int row, float first, float second) const {
    if (row < rows) out[row] = first;
    if (row + distance < rows) out[row + distance] = second;
  }
};

struct AddTo {
  static constexpr int distance = group_pairs;
  float* residual;

  __device__ void operator()(int row, float first, float second) const {
    const float2 sums = {residual[row] + first, residual[row + distance] + second};
    residual[row] = sums.x;
    residual[row + distance] = sums.y;
  }
};

struct Gate {
  float* out;
  int distance;

  __device__ void operator()(int row, float gate, float up) const {
    out[row] = gate / (1 + __expf(-gate)) * up;
  }
};

}  // namespace

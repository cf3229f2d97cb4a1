// Attention on the CPU, in double, one query at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "attention.hpp"

namespace warpcamp::harness {

/// One head's queries, keys and values. A CPU converts halves slowly, so each is converted once.
class AttentionHead {
 public:
  static constexpr size_t size = lab::head_size;

  AttentionHead(const __half* q, const __half* k, const __half* v, size_t head, size_t tokens)
      : q_(widened(q, head, tokens)), k_(widened(k, head, tokens)), v_(widened(v, head, tokens)) {}

  double dot(size_t query, size_t key) const {
    const double* row = &q_[query * size];
    return std::transform_reduce(row, row + size, &k_[key * size], 0.0);
  }
  double value(size_t key, size_t col) const { return v_[key * size + col]; }

  /// The softmax of a query's scores for the keys up to its own.
  std::vector<double> shares(size_t query) const {
    std::vector<double> weights(query + 1);
    for (size_t key = 0; key <= query; ++key)
      weights[key] = dot(query, key) / std::sqrt(double{size});
    const double peak = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - peak);
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight /= total;
    return weights;
  }

  /// One column of the values, mixed in those shares.
  double mix(const std::vector<double>& shares, size_t col) const {
    double sum = 0;
    for (size_t key = 0; key < shares.size(); ++key) sum += shares[key] * v_[key * size + col];
    return sum;
  }

 private:
  static std::vector<double> widened(const __half* array, size_t head, size_t tokens) {
    std::vector<double> wide(tokens * size);
    const __half* start = array + head * wide.size();
    std::transform(start, start + wide.size(), wide.begin(), __half2float);
    return wide;
  }

  std::vector<double> q_;
  std::vector<double> k_;
  std::vector<double> v_;
};

}  // namespace warpcamp::harness

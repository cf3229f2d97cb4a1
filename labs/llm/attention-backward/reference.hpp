// Attention and its gradients on the CPU, in double, one token at a time. Tokens are numbered
// through all the heads of the batch.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "attention-backward.hpp"

namespace warpcamp::harness::backward {

inline constexpr size_t size = lab::head_size;
using Row = std::array<double, size>;

/// A CPU converts halves slowly, so each of the 65,536 is converted once.
inline const std::vector<float> widened = [] {
  std::vector<float> all(1 << 16);
  for (size_t bits = 0; bits < all.size(); ++bits)
    all[bits] = __half(__half_raw{static_cast<unsigned short>(bits)});
  return all;
}();

inline double at(const __half* array, size_t token, size_t col) {
  return widened[__half_raw(array[token * size + col]).x];
}

inline double dot(const __half* a, size_t a_token, const __half* b, size_t b_token) {
  double sum = 0;
  for (size_t col = 0; col < size; ++col) sum += at(a, a_token, col) * at(b, b_token, col);
  return sum;
}

inline void add_scaled(Row& sums, double factor, const __half* array, size_t token) {
  for (size_t col = 0; col < size; ++col) sums[col] += factor * at(array, token, col);
}

struct Forward {
  const __half *q, *k, *v;
  size_t group;  ///< query heads for each head of keys and values
  size_t tokens;

  size_t first_key(size_t query) const { return query / tokens / group * tokens; }
  double score(size_t query, size_t key) const { return dot(q, query, k, key) * lab::score_scale; }

  /// Adds a query's output to `out`, and gives its log-sum-exp.
  double attend(size_t query, Row& out) const {
    std::vector<double> scores(query % tokens + 1);
    for (size_t j = 0; j < scores.size(); ++j) scores[j] = score(query, first_key(query) + j);
    const double peak = std::ranges::max(scores);
    double total = 0;
    for (const double each : scores) total += std::exp(each - peak);
    const double lse = peak + std::log(total);
    for (size_t j = 0; j < scores.size(); ++j)
      add_scaled(out, std::exp(scores[j] - lse), v, first_key(query) + j);
    return lse;
  }
};

/// The usual mistakes, so that a review can recognise them.
enum class Slip { none, no_delta, no_scale, no_mask, hides_own_key, first_head_only };

struct Backward : Forward {
  const __half *out, *dout;
  const float* lse;
  Slip slip = Slip::none;

  Row dq(size_t query) const {
    Row sums{};
    for (size_t j = 0; j < tokens; ++j) {
      const size_t key = first_key(query) + j;
      if (sees(query, key)) add_scaled(sums, ddot(query, key), k, key);
    }
    return sums;
  }

  Row dk(size_t key) const { return over_queries(key, &Backward::ddot, q); }
  Row dv(size_t key) const { return over_queries(key, &Backward::share, dout); }

  bool sees(size_t query, size_t key) const {
    return slip == Slip::no_mask || key % tokens + (slip == Slip::hides_own_key) <= query % tokens;
  }

  double share(size_t query, size_t key) const { return std::exp(score(query, key) - lse[query]); }

  /// The gradient of the dot product of a query and a key.
  double ddot(size_t query, size_t key) const {
    const double delta = slip == Slip::no_delta ? 0 : dot(dout, query, out, query);
    const double dscore = share(query, key) * (dot(dout, query, v, key) - delta);
    return slip == Slip::no_scale ? dscore : dscore * lab::score_scale;
  }

  Row over_queries(size_t key, double (Backward::*weight)(size_t, size_t) const,
                   const __half* rows) const {
    Row sums{};
    const size_t first = key / tokens * group * tokens;
    const size_t heads = slip == Slip::first_head_only ? 1 : group;
    for (size_t query = first; query < first + heads * tokens; ++query) {
      if (sees(query, key)) add_scaled(sums, (this->*weight)(query, key), rows, query);
    }
    return sums;
  }
};

}  // namespace warpcamp::harness::backward

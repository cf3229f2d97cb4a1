// A row's tokens in the order of their ranks, and the draws that rounding allows from them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <warpcamp/lab/problem.hpp>

namespace warpcamp::harness {

class RankedRow {
 public:
  RankedRow(std::span<const float> logits, double temperature, int top_k, double top_p)
      : logits_(logits), order_(logits.size()), top_p_(top_p) {
    const size_t kept = temperature == 0 ? 1 : top_k == 0 ? logits.size() : top_k;
    const auto is_earlier = [this](int a, int b) { return precedes(a, b); };
    std::iota(order_.begin(), order_.end(), 0);
    if (kept < order_.size()) {
      std::ranges::nth_element(order_, order_.begin() + static_cast<int>(kept), is_earlier);
      order_.resize(kept);
    }
    std::erase_if(order_, [&](int token) { return std::isinf(logits[token]); });
    std::ranges::sort(order_, is_earlier);

    const double peak = logits[order_.front()];
    const double scale = temperature == 0 ? 0 : 1 / temperature;
    for (const int token : order_)
      sums_.push_back(sums_.back() + std::exp((logits[token] - peak) * scale));

    // A sum and its bound each err by a share of the total. In roundoffs, a weight costs 128 with
    // __expf, if it is large enough to matter, and more if logits are scaled before the peak is
    // subtracted. Each term adds a rounding. That also covers sums of whole numbers in units of
    // 2^-31 of the row's weight, where a term loses a 256th of a roundoff.
    const double roundoffs = 128 + 2 * std::abs(peak) * scale + random_walk(logits.size());
    slack_ = 2 * roundoffs * float_roundoff * sums_.back();
  }

  /// How many tokens come before this one.
  int rank_of(int token) const {
    int rank = 0;
    for (int other = 0; other < std::ssize(logits_); ++other) rank += precedes(other, token);
    return rank;
  }

  /// How many tokens the filters keep, and which is drawn, with no rounding.
  int kept() const { return kept_with(0); }
  int drawn(double random) const { return order_[first_above(random * sums_[kept()])]; }

  bool admits(int token, double random) const {
    const int rank = rank_of(token);
    for (int kept = std::max(kept_with(-slack_), rank + 1); kept <= kept_with(slack_); ++kept) {
      const double bound = random * sums_[kept];
      if (sums_[rank] <= bound + slack_ && sums_[rank + 1] > bound - slack_) return true;
    }
    return false;
  }

 private:
  bool precedes(int a, int b) const {
    return logits_[a] > logits_[b] || (logits_[a] == logits_[b] && a < b);
  }

  // The first rank at which the running sum exceeds the bound, or else the last.
  int first_above(double bound) const {
    const auto first = sums_.begin() + 1;
    return static_cast<int>(std::upper_bound(first, sums_.end() - 1, bound) - first);
  }

  int kept_with(double error) const {
    if (top_p_ == 1) return static_cast<int>(order_.size());
    return 1 + first_above(top_p_ * sums_.back() + error);
  }

  std::span<const float> logits_;
  std::vector<int> order_;          // what top_k keeps, less the masked
  std::vector<double> sums_ = {0};  // of the weights before each rank, and of all
  double top_p_;
  double slack_;
};

}  // namespace warpcamp::harness

// The confusion matrix that a trained network should have.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <vector>

#include <warpcamp/lab/parallel.hpp>
#include <warpcamp/learn/host/gradient_check.hpp>

#include "cyclone.hpp"

namespace warpcamp::harness {

class Confusion {
 public:
  static constexpr int grades = lab::grades;

  Confusion(const learn::Network& network, const learn::host::Reals& parameters,
            const float* images, const int* labels, int tests)
      : answers_(tests) {
    std::vector<learn::host::Reals> scores(tests);
    const auto score = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        scores[i] = learn::host::forward_all(network, parameters, images, i);
      }
    };
    in_parallel(tests, score, 32);
    for (int i = 0; i < tests; ++i) {
      answers_[i] = learn::host::best_class(scores[i]);
      ++counts_[labels[i] * grades + answers_[i]];
      std::ranges::sort(scores[i]);
      const double size = std::max(-scores[i].front(), scores[i].back());
      const double lead = scores[i][grades - 1] - scores[i][grades - 2];
      if (lead <= 2 * learn::host::float_tolerance(size)) ++near_ties_;
    }
  }

  const std::vector<int>& answers() const { return answers_; }
  int count(int label, int answer) const { return counts_[label * grades + answer]; }

  /// The share of a grade's storms that got this answer.
  double share(int label, int answer) const {
    const auto row = counts_.begin() + label * grades;
    return 1.0 * count(label, answer) / std::accumulate(row, row + grades, 0);
  }

  /// `actual` maps a label and an answer to a count. In float a near tie may go the other way,
  /// which moves one image within its row.
  bool admits(const auto& actual) const {
    long moved = 0;
    for (int label = 0; label < grades; ++label) {
      long surplus = 0;
      for (int answer = 0; answer < grades; ++answer) {
        const long difference = long{actual(label, answer)} - count(label, answer);
        surplus += difference;
        moved += std::abs(difference);
      }
      if (surplus != 0) return false;
    }
    return moved <= 2 * near_ties_;
  }

 private:
  std::vector<int> answers_;
  std::array<int, grades * grades> counts_{};
  int near_ties_ = 0;
};

}  // namespace warpcamp::harness

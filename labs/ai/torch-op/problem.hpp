#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

#include <warpcamp/lab/problem.hpp>

#include "torch-op.hpp"

namespace warpcamp::harness {

struct TorchOp {
  using Function = decltype(lab::torch_op);
  static constexpr const char* size_names[] = {"rows", "cols"};
  static constexpr const char* large_logits = "large logits";
  static constexpr const char* padded = "some labels are -100";
  static constexpr const char* sliced = "logits are a slice";
  static constexpr const char* transposed = "logits are transposed";
  static constexpr const char* summed = "losses are summed";
  /// In the order of caller.py. Any other case has the first.
  static constexpr std::array trials = {"", sliced, transposed, summed, "gradcheck", "opcheck"};
  static constexpr std::int64_t ignored = -100;
  static constexpr size_t most_picks = 32;

  static Cases cases() {
    Cases cases = {{{2, 3}},
                   {{2, 3}, Scale::tiny, large_logits},
                   {{19, 33}, Scale::tiny, padded},
                   {{3, 2049}, Scale::small},
                   {{4, 1009}, Scale::small, large_logits},
                   {.sizes = {8, 4096}, .scale = Scale::small, .counted = true},
                   {{70'000, 2}, Scale::large, padded},
                   {{67, 50'257}, Scale::large, large_logits},
                   {{33, 128'256}, Scale::large, padded}};
    for (size_t i = 1; i < trials.size(); ++i) cases.push_back({{3, 5}, Scale::tiny, trials[i]});
    return cases;
  }

  // The logarithm makes the sum's relative error an absolute one, and exp makes that relative
  // again. In roundoffs: one for each term, 4 + 4d for a fast exp(-d) in each pass, 5 for each of
  // 64 rescalings, and a few times the largest logit, which is added and taken away again.
  static double error_of(const Case& test_case) {
    const double cols = test_case[1];
    const bool is_large = test_case.data == large_logits;
    const double distance = is_large ? 88 : 8 + std::log(cols);
    const double largest = is_large ? 300 : distance;
    return (cols + 2 * (4 + 4 * distance) + 5 * std::min(cols, 64.0) + 4 * largest) *
           float_roundoff;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    const size_t picks = std::min(rows, most_picks);
    const double reach = test_case.data == large_logits ? 300 : 4;
    const double error = error_of(test_case);
    // A label's probability less 1 loses its digits, where that probability can be near 1.
    const bool can_cancel = cols < 100 || test_case.data == large_logits;
    const Tolerance of_gradients{can_cancel ? 2 * error : std::numeric_limits<float>::min(), error};

    const auto label = [any = random.integers(0, static_cast<int>(cols) - 1),
                        is_padded = test_case.data == padded](size_t row) -> std::int64_t {
      return is_padded && row % 3 == 1 ? ignored : any(row);
    };
    const auto upstream = [any = random.reals(-2, 2), is_one = test_case.data == summed](
                              size_t row) { return is_one ? 1.0 : any(row); };
    const auto pick = [=](size_t i) { return i * (rows - 1) / std::max<size_t>(picks - 1, 1); };
    const auto trial = std::ranges::find(trials, std::string_view(test_case.data)) - trials.begin();
    return std::tuple{input<float>("logits", {rows, cols}, random.reals(-reach, reach)),
                      input<std::int64_t>("labels", {rows}, label),
                      input<float>("upstream", {rows}, upstream),
                      input<std::int64_t>("picks", {picks}, pick),
                      output<float>("losses", {rows}).within({.absolute = error}),
                      output<float>("gradients", {picks, cols}).within(of_gradients),
                      scalar(static_cast<int>(trial % std::ssize(trials))),
                      scalar(static_cast<int>(rows)),
                      scalar(static_cast<int>(cols))};
  }

  static double log_sum_of(const float* row, int cols) {
    const double peak = *std::max_element(row, row + cols);
    double sum = 0;
    for (int col = 0; col < cols; ++col) sum += std::exp(row[col] - peak);
    return peak + std::log(sum);
  }

  static void reference(const float* logits, const std::int64_t* labels, const float* upstream,
                        const std::int64_t* picks, float* losses, float* gradients, int /*trial*/,
                        int rows, int cols) {
    const auto some_losses = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        const float* row = logits + i * cols;
        losses[i] =
            static_cast<float>(labels[i] == ignored ? 0 : log_sum_of(row, cols) - row[labels[i]]);
      }
    };
    in_parallel(rows, some_losses, 1 + 65'536 / cols);

    for (size_t i = 0; i < std::min<size_t>(rows, most_picks); ++i) {
      const float* row = logits + picks[i] * cols;
      const std::int64_t label = labels[picks[i]];
      const double log_sum = log_sum_of(row, cols);
      const double scale = label == ignored ? 0 : upstream[picks[i]];
      for (int col = 0; col < cols; ++col) {
        const double slope = std::exp(row[col] - log_sum) - (col == label ? 1 : 0);
        gradients[i * cols + col] = static_cast<float>(scale * slope);
      }
    }
  }
};

}  // namespace warpcamp::harness

#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "tensor-parallel.hpp"

namespace warpcamp::harness {

// The harness shares every array out by its first extent. For the weights that is the units. What
// each rank has whole has one copy for each.
struct TensorParallel {
  using Function = decltype(lab::tensor_parallel);
  using Layer = lab::Layer;
  static constexpr const char* size_names[] = {"tokens", "width", "hidden", "ranks"};

  // Cases run from the smallest up, and the ranks start anew whenever their number changes.
  static Cases cases() {
    Cases all = {{{1, 1, 1, 1}},
                 {{2, 3, 5, 1}},
                 {{5, 7, 3, 3}},   // one unit each
                 {{2, 3, 11, 3}},  // 11 units do not divide by 3
                 {{17, 19, 70, 4}},
                 {{2, 261, 9, 4}, Scale::small},
                 {{1, 5, 1101, 4}, Scale::small},
                 {.sizes = {32, 32, 192, 4}, .scale = Scale::small, .counted = true},
                 {{260, 515, 7, 4}, Scale::medium},
                 {{131, 769, 3077, 4}, Scale::large}};
    for (Case& each : all) each.seconds = 30;  // A call may have to start the ranks first.
    return all;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t tokens = test_case[0];
    const size_t width = test_case[1];
    const size_t hidden = test_case[2];
    const size_t ranks = test_case[3];
    const auto size = [&](size_t index) { return static_cast<int>(test_case[index]); };
    const auto on_each_rank = [&](size_t count) {
      return [count, value = random.reals(-1, 1)](size_t i) { return value(i % count); };
    };
    const auto weights = [&](size_t terms) {
      const double limit = 1 / std::sqrt(static_cast<double>(terms));
      return random.reals(-limit, limit);
    };
    return std::tuple{input<float>("x", {ranks, tokens, width}, on_each_rank(tokens * width)),
                      input<float>("up", {hidden, width}, weights(width)),
                      input<float>("up_bias", {hidden}, random.reals(-1, 1)),
                      input<float>("down", {hidden, width}, weights(hidden)),
                      input<float>("down_bias", {ranks, width}, on_each_rank(width)),
                      output<float>("y", {ranks, tokens, width}).within(tolerance(test_case)),
                      scalar(Layer{size(0), size(1), size(2), size(3)})};
  }

  static void reference(const float* x, const float* up, const float* up_bias, const float* down,
                        const float* down_bias, float* y, Layer layer) {
    const auto whole = feed_forward({x, up, up_bias, down, down_bias}, layer, layer.hidden, 1);
    for (int rank = 0; rank < layer.ranks; ++rank)
      std::ranges::copy(whole, y + rank * whole.size());
  }

  static void review(Review& review, const float* x, const float* up, const float* up_bias,
                     const float* down, const float* down_bias, float* y, Layer layer) {
    const size_t count = static_cast<size_t>(layer.tokens) * layer.width;
    const auto is_result_of = [&](int units, int biases) {
      const auto guess = feed_forward({x, up, up_bias, down, down_bias}, layer, units, biases);
      return static_cast<bool>(
          compare(std::span<const float>(y, count), guess, tolerance(review.test_case())));
    };
    if (review.failed() && layer.ranks > 1 && review.test_case().scale == Scale::tiny) {
      if (is_result_of(layer.hidden, layer.ranks)) {
        review.advise(
            "down_bias is in the sum once for each rank. Add it after the all-reduce, or on one "
            "rank only.");
      } else if (is_result_of(layer.units_of(0), 1)) {
        review.advise(
            "Rank 0's y is the sum over its own units alone. ncclAllReduce with ncclSum adds the "
            "others' parts.");
      }
    }
    review.require(std::equal(y + count, y + layer.ranks * count, y),
                   "The ranks' results are not the same to the bit.");
  }

 private:
  struct Inputs {
    const float* x;
    const float* up;
    const float* up_bias;
    const float* down;
    const float* down_bias;
  };

  // The weights keep both sums, and their partial sums, within about 4, and each rounds once for a
  // term. erff and the rest add a few roundings. GELU's slope is at most 1.13, and a column of down
  // is at most 1 long, so the units' errors reach y hardly enlarged.
  static Tolerance tolerance(const Case& test_case) {
    return {.absolute =
                4 * float_roundoff * (random_walk(test_case[1]) + random_walk(test_case[2]) + 8)};
  }

  // With only the first `units`, and down_bias added so many times.
  static std::vector<float> feed_forward(const Inputs& in, const Layer& layer, size_t units,
                                         int biases) {
    const size_t width = layer.width;
    std::vector<float> y(layer.tokens * width);
    const auto feed_tokens = [&](size_t first, size_t last) {
      for (size_t token = first; token < last; ++token) {
        const std::vector<double> x(in.x + token * width, in.x + (token + 1) * width);
        std::vector<double> sum(in.down_bias, in.down_bias + width);
        for (double& bias : sum) bias *= biases;
        for (size_t unit = 0; unit < units; ++unit) {
          const double v = std::inner_product(x.begin(), x.end(), in.up + unit * width,
                                              static_cast<double>(in.up_bias[unit]));
          const double active = v * (1 + std::erf(v / std::numbers::sqrt2)) / 2;
          for (size_t i = 0; i < width; ++i) sum[i] += active * in.down[unit * width + i];
        }
        std::ranges::copy(sum, &y[token * width]);
      }
    };
    in_parallel(layer.tokens, feed_tokens, 8);
    return y;
  }
};

}  // namespace warpcamp::harness

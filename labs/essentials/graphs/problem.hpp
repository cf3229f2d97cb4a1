#pragma once

#include <algorithm>

#include <warpcamp/lab/problem.hpp>

#include "graphs.hpp"

namespace warpcamp::harness {

// A wave moves exactly one point a step, so the scheme is exact in integers and neither grows nor
// fades: a lost step shows however late it is. Positions stay far below what an int holds.
struct Graphs {
  using Function = decltype(lab::graphs);
  static constexpr const char* size_names[] = {"n", "steps"};

  // Prime numbers of steps leave a remainder, whatever a graph's length.
  static Cases cases() {
    return {{{1, 1}},
            {{2, 2}},
            {{3, 3}},
            {{33, 1}},
            {{31, 7}},
            {{33, 64}},
            {{1009, 5}},
            {.sizes = {263, 307}, .scale = Scale::small, .counted = true},
            {{300'007, 5}, Scale::medium},
            {{4099, 101}, Scale::large},
            {{1'000'003, 37}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const size_t steps = test_case[1];
    return std::tuple{in_out<int>("position", {n}, random.nonzero_integers(99)),
                      in_out<int>("velocity", {n}, random.nonzero_integers(9)),
                      output<int>("sound", {steps}), scalar(static_cast<int>(n)),
                      scalar(static_cast<int>(steps))};
  }

  static void reference(int* position, int* velocity, int* sound, int n, int steps) {
    const auto at = [&](int i) { return i >= 0 && i < n ? position[i] : 0; };
    for (int step = 0; step < steps; ++step) {
      for (int i = 0; i < n; ++i) velocity[i] += at(i - 1) - 2 * at(i) + at(i + 1);
      for (int i = 0; i < n; ++i) position[i] += velocity[i];
      sound[step] = position[n / 2];
    }
  }

  static void review(Review& review, int* position, int* velocity, int* sound, int n, int steps) {
    if (!review.failed()) return;
    const auto is_string = [&](const int* positions, const int* velocities) {
      return std::equal(position, position + n, positions) &&
             std::equal(velocity, velocity + n, velocities);
    };
    if (is_string(review.before(position), review.before(velocity))) {
      review.advise(
          "The string has not moved. Launches that are captured do not run: only cudaGraphLaunch "
          "runs them.");
    } else if (steps > 1 && is_string(review.expected(position), review.expected(velocity)) &&
               sound[0] == review.expected(sound)[steps - 1]) {
      review.advise(
          "The last step's sample is in sound[0]. A graph keeps the arguments that its kernels "
          "were captured with, so whatever changes between launches has to be in device memory.");
    }
  }
};

}  // namespace warpcamp::harness

#pragma once

#include <algorithm>
#include <numeric>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "streams.hpp"

namespace warpcamp::harness {

struct Streams {
  using Function = decltype(lab::streams);
  static constexpr const char* size_names[] = {"n", "window"};

  // Some windows reach back over several chunks, and some past the start of the signal.
  static Cases cases() {
    return {{{1, 1}},
            {{2, 2}},
            {{3, 5}},
            {{31, 3}},
            {{33, 20}},
            {{256, 1}},
            {{1009, 7}},
            {{4099, 4}},
            {.sizes = {100'003, 5}, .scale = Scale::small, .counted = true},
            {{(1 << 21) + 1027, 3}, Scale::medium},
            {{100'003, 300}, Scale::large},
            {{(1 << 24) + 1027, 3}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    return std::tuple{input<int>("in", {n}, random.integers(1, 99)).in(Memory::pinned),
                      output<int>("out", {n}).in(Memory::pinned), scalar(n),
                      scalar(static_cast<int>(test_case[1]))};
  }

  static void reference(const int* in, int* out, size_t n, int window) {
    const auto lag = static_cast<size_t>(window);
    int sum = 0;
    for (size_t i = 0; i < n; ++i) {
      sum += in[i] - (i >= lag ? in[i - lag] : 0);
      out[i] = sum;
    }
  }

  static void review(Review& review, const int* in, int* out, size_t n, int /*window*/) {
    if (!review.failed()) return;
    const size_t first_wrong = std::mismatch(out, out + n, review.expected(out)).first - out;
    if (first_wrong > 0 && first_wrong < n && out[first_wrong] == in[first_wrong]) {
      review.advise("The sum starts again at element " + std::to_string(first_wrong) +
                    ". A chunk's first windows reach back into the chunks before it.");
    }
  }
};

}  // namespace warpcamp::harness

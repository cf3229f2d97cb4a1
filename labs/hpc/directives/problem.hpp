#pragma once

#include <algorithm>

#include "../rdf/pair_problem.hpp"
#include "directives.hpp"

namespace warpcamp::harness {

struct Directives : PairProblem {
  using Function = decltype(lab::directives);
  static_assert(lab::bins == distance_bins);

  static Cases cases() {
    Cases cases = PairProblem::cases();
    // No host core gets through these pairs so quickly that the checker would overlook it.
    cases.push_back({{1, 20'011}, Scale::large});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    return arguments_in(Memory::host, test_case, random);
  }

  static void review(Review& review, const float* x, const float* y, const float* z,
                     const float* boxes, int frames, int atoms, float bin_width,
                     unsigned long long* counts) {
    const Frames input = frames_of(x, y, z, boxes, frames, atoms, bin_width);
    judge(review, input, {counts, counts + lab::bins});
    if (!review.failed()) return;
    if (std::count(counts, counts + lab::bins, 0) == lab::bins) {
      review.advise(
          "counts is all zeros, so the device's copy may never have come back. copyin goes one "
          "way, and copy goes both.");
    }
  }
};

}  // namespace warpcamp::harness

#pragma once

#include "../rdf/pair_problem.hpp"
#include "stdpar.hpp"

namespace warpcamp::harness {

struct Stdpar : PairProblem {
  using Function = decltype(lab::stdpar);
  static_assert(lab::bins == distance_bins);

  static auto arguments(const Case& test_case, Random& random) {
    return arguments_in(Memory::device, test_case, random);
  }

  static void review(Review& review, const float* x, const float* y, const float* z,
                     const float* boxes, int frames, int atoms, float bin_width,
                     unsigned long long* counts) {
    judge(review, frames_of(x, y, z, boxes, frames, atoms, bin_width),
          {counts, counts + lab::bins});
  }
};

}  // namespace warpcamp::harness

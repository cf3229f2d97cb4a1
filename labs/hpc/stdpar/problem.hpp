#pragma once

#include "../rdf/pair_problem.hpp"
#include "stdpar.hpp"

namespace warpcamp::harness {

struct Stdpar : DevicePairProblem {
  using Function = decltype(lab::stdpar);
  static_assert(lab::bins == distance_bins);
};

}  // namespace warpcamp::harness

#pragma once

#include "pair_problem.hpp"
#include "rdf.hpp"

namespace warpcamp::harness {

struct Rdf : DevicePairProblem {
  using Function = decltype(lab::rdf);
  static_assert(lab::bins == distance_bins);
};

}  // namespace warpcamp::harness

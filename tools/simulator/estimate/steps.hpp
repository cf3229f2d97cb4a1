// What each PTX instruction costs once ptxas has made machine code of it. That code is never read:
// these are the choices that such a compiler can be expected to make.
#pragma once

#include "code/instruction.hpp"
#include "estimate/model.hpp"
#include "support/names.hpp"

namespace warpcamp::sim {

inline constexpr int unrolling = 4;

struct Step {
  double slots = 0;
  Limit unit = Limit::issue;
  double cycles = 0;  ///< of that unit
  double latency = 0;
  double flops = 0;         ///< for each lane
  double factor_width = 1;  ///< of a product on the tensor cores, beside halves

  /// Of a branch that becomes predicates: where its two ways meet again.
  u32 joins_at = 0;
  bool is_unrolled = false;  ///< a jump in a loop that ptxas unrolls, and so makes one time in four
  bool has_branch = false;   ///< inside, to a slow path, so that nothing moves past it
  bool is_read_only = false;   ///< a load that may pass stores
  bool is_on_floats = false;   ///< an atomic
  bool has_scattered = false;  ///< an atomic whose lanes have had different addresses
};

/// One for each instruction.
std::vector<Step> steps_of(const Function& function, const Model& model);

}  // namespace warpcamp::sim

// Tries a lab's cases and advice on mistakes that its author did not think of.
#pragma once

#include <string>
#include <vector>

#include "engine/check/passes.hpp"
#include "engine/verify/mutants.hpp"

namespace warpcamp {

struct JudgedMutant {
  enum class Fate {
    invalid,     ///< does not compile, or cannot be run
    caught,      ///< fails or misses a goal
    passes,      ///< is equivalent, or shows that a case is lacking
    misadvised,  ///< is told of a mistake, and is like no known file that is told the same
  };
  Mutant mutant;
  Fate fate = Fate::caught;
  std::string advice;  ///< that names a mistake
};

/// Checks `count` mutants of the lab's solution on the simulator.
std::vector<JudgedMutant> judge_mutants(const Runner& runner, std::size_t count);

}  // namespace warpcamp

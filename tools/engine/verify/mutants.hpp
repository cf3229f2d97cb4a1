// Slips of one line in a right answer, such as a student makes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpcamp {

struct Mutant {
  std::size_t line = 0;  ///< from 0
  std::string before;
  std::string after;  ///< empty for a line that is dropped

  std::string applied_to(const std::string& source) const;
};

/// Every slip of an operator or a bound, and every statement dropped, in an order drawn by `seed`.
std::vector<Mutant> mutants_of(const std::string& source, std::uint64_t seed);

}  // namespace warpcamp

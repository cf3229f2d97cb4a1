#pragma once

#include <optional>
#include <string>
#include <vector>

#include "doctor/machine.hpp"

namespace warpcamp::doctor {

struct Problem {
  std::string id;
  std::string cause;
  std::string fix;      ///< what to do, in words
  std::string command;  ///< what to type for that
  bool minor = false;   ///< it stops no lab from running on any device
};

/// What stands between this machine and a GPU comes first, and is given one cause only.
std::vector<Problem> diagnose(const Machine& machine);

/// Why no kernel runs on a GPU here, unless one does or the compiler is to blame.
std::optional<Problem> gpu_problem(const Machine& machine);

}  // namespace warpcamp::doctor

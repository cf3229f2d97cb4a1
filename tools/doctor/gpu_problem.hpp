#pragma once

#include <optional>

#include "doctor/diagnosis.hpp"

namespace warpcamp::doctor {

/// Why no kernel runs on a GPU here, unless one does or the compiler is to blame.
std::optional<Problem> gpu_problem(const Machine& machine);

}  // namespace warpcamp::doctor

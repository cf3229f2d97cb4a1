#pragma once

#include "protocol/outcome.hpp"

namespace warpcamp::harness {

/// Takes compute-sanitizer's lines out of what the worker printed, and puts its first error at the
/// head of the findings. If it gave no verdict the outcome is unchecked: that is not the same as
/// clean.
void read_sanitizer_report(Outcome& outcome);

}  // namespace warpcamp::harness

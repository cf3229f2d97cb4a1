// Findings that do not depend on the values computed: refused launches, faults, stray writes.
#pragma once

#include <optional>
#include <vector>

#include "protocol/messages.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp::harness {

/// What stopped the call or damaged memory; empty if it ran cleanly.
std::vector<Finding> find_faults(const Reply& reply);

/// A launch or call that failed and whose error the code itself cleared.
std::optional<Finding> find_ignored_failure(const Reply& reply);

/// Whether the worker can take another order. A fault in a kernel spoils its context for good.
bool can_continue(const Reply& reply);

/// Takes compute-sanitizer's lines out of what the worker printed, and puts its first error at the
/// head of the findings. If it gave no verdict the outcome is unchecked: that is not the same as
/// clean.
void read_sanitizer_report(Outcome& outcome);

/// Puts each case's name over what it printed, with the case that failed first.
void label_printed(Outcome& outcome);

}  // namespace warpcamp::harness

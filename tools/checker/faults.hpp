// Findings that do not depend on the values computed: refused launches, faults, stray writes.
#pragma once

#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// What stopped the call or damaged memory; empty if it ran cleanly.
std::vector<Finding> find_faults(const Reply& reply);

/// A launch or call that failed and whose error the code itself cleared.
std::optional<Finding> find_ignored_failure(const Reply& reply);

/// Whether the worker can take another order. A fault in a kernel spoils its context for good.
bool can_continue(const Reply& reply);

}  // namespace warpcamp::harness

// Findings that arise inside a kernel.
#pragma once

#include "machine/state.hpp"

namespace warpcamp::sim {

/// An observer throws this, having set Grid::deferred, to stop the running lanes for good. The
/// others go on, and may yet show a better explanation.
struct Freeze {};

inline constexpr const char* early_end_advice =
    "A block's shared memory goes when it ends. Synchronise the cluster after the last use of "
    "another block's memory, before any block returns.";

std::string describe_thread(const Context& context, int lane);

Culprit culprit_of(const Context& context, int lane);

/// Puts "In kernel NAME, " before the message.
Diagnostic finding_at(const Grid& grid, Site site, FindingKind kind, const std::string& message,
                      const std::string& advice);

/// Ends the simulation with "In kernel NAME, thread 5 of block 2 " and `predicate`.
[[noreturn]] void fault(const Context& context, int lane, FindingKind kind,
                        const std::string& predicate, const std::string& advice);

[[noreturn]] void fault_unsupported(const Context& context, const std::string& what);
[[noreturn]] void fault_unset_mbarrier(const Context& context, int lane);

/// Explains why `lane` may not touch `bytes` bytes at a generic address.
[[noreturn]] void fault_address(const Context& context, int lane, u64 address, int bytes,
                                bool writes);

/// For messages: "y[3]", "byte 12 of __shared__ tile", "a local variable".
std::string describe_address(const Context& context, u64 address);

}  // namespace warpcamp::sim

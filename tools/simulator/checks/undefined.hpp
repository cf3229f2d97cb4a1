// Follows undefined data through registers and memory. Loading and copying it is harmless, and
// correct libraries do both; it becomes a finding when it decides something or reaches a result.
// A value counts as undefined only if all its bytes are, so the padding of a structure never is.
//
// A byte's state is `never_written`, `defined`, or twice its origin, plus 1 if it was computed.
#pragma once

#include "machine/access.hpp"

namespace warpcamp::sim {

/// Thrown to stop the running lanes once Grid::undefined_use is set. The others go on, because the
/// write that was missing may still come, and then the finding is a race.
struct Freeze {};

/// Replaces the lanes of `mask`.
inline void overwrite(Taint& target, Mask mask, const Taint& source) {
  target.lanes = (target.lanes & ~mask) | (source.lanes & mask);
  target.computed = (target.computed & ~mask) | (source.computed & mask);
  if ((source.lanes & mask) != 0) target.origin = source.origin;
}

inline Taint input_taint(const Context& context, int index) {
  const Slot slot = context.instruction->input(index);
  return slot >= 0 ? context.frame->taints[slot] : Taint{};
}

inline void set_output_taint(const Context& context, int index, const Taint& taint) {
  overwrite(context.frame->taints[context.instruction->operands[index]], context.mask, taint);
}

/// Before each instruction of a tainted warp. `unguarded` are the lanes that test its guard.
void propagate_taint(const Context& context, Mask unguarded);
void require_defined_address(const Context& context);

// For the value that lies `skip` bytes after each address.
void load_taint(const Context& context, const Span& span, const Lanes& addresses, std::size_t skip,
                int bytes, Taint& taint);
void store_taint(const Context& context, const Span& span, const Lanes& addresses, std::size_t skip,
                 int bytes, const Taint& taint);

/// For an atomic.
void update_taint(const Context& context, const Span& span, const Lanes& addresses, Taint& result);

std::uint8_t origin_of_absent_lane(const Context& context);
std::uint8_t origin_of_unset_variable(Site first_use);
std::uint8_t state_of_pending_copy(const Context& context, std::uint64_t address);

/// Ends the simulation if a copy hands the host something that was computed from undefined data.
void require_defined_result(const Allocation& source, std::uint64_t offset, std::uint64_t bytes,
                            const Work& copy);

}  // namespace warpcamp::sim

// cp.async and mbarrier. A copy lands only when it is waited for; until then its target is
// undefined.
#include <algorithm>
#include <cstring>

#include "checks/ordering.hpp"
#include "checks/races.hpp"
#include "checks/undefined.hpp"
#include "counters/counters.hpp"
#include "machine/access.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// Lands the copies of the context's lanes, but for those in their `groups_left` newest groups.
void land_copies(const Context& context, std::int64_t groups_left) {
  Lanes addresses{};
  std::erase_if(context.warp.copies, [&](const PendingCopy& copy) {
    const std::int64_t newer_groups = context.warp.committed_groups[copy.lane] - copy.group;
    if (!has_lane(context.mask, copy.lane) || newer_groups <= groups_left) return false;
    Region& region = *copy.region;
    std::memcpy(region.bytes + copy.offset, copy.data.data(), copy.bytes);
    if (context.grid.checks) {
      std::memcpy(region.states.get() + copy.offset, copy.states.data(), copy.bytes);
      addresses[copy.lane] = region.base + copy.offset;
      RaceCheck races(context, region, addresses, lane_bit(copy.lane), copy.bytes, true);
      races.as_plain_access_at(copy.site);
      races.run(all_lanes);
    }
    return true;
  });
}

// Our own layout of the opaque 64-bit object.
struct MbarrierState {
  std::uint64_t pending : 31;
  std::uint64_t expected : 31;
  std::uint64_t is_valid : 1;
  std::uint64_t phase : 1;
};

std::uint64_t apply(Mbarrier kind, MbarrierState& state, std::uint64_t argument) {
  const auto count = static_cast<std::uint32_t>(argument);
  const auto before = std::bit_cast<std::uint64_t>(state);
  switch (kind) {
    case Mbarrier::init:
      state = {count, count, 1, 0};
      return 0;
    case Mbarrier::invalidate:
      state = {};
      return 0;
    case Mbarrier::test_state:
      return state.phase != std::bit_cast<MbarrierState>(argument).phase ? 1 : 0;
    case Mbarrier::test_parity:
      return state.phase != (argument & 1) ? 1 : 0;
    case Mbarrier::track_copies:  // The copies have landed, so the count goes up and down again.
      return 0;
    default:
      if (kind == Mbarrier::arrive_and_drop) state.expected -= count;
      state.pending -= count;
      if (state.pending == 0) {
        state.pending = state.expected;
        state.phase ^= 1;
      }
      return before;
  }
}

}  // namespace

void run_copy_async(const Context& context) {
  const Instruction& instruction = *context.instruction;
  const int bytes = instruction.bytes;
  const Lanes targets = generic_addresses(context);
  const Lanes sources =
      generic_addresses(context.input(1), instruction.source_offset, Space::global);
  require_alignment(context, targets, bytes);

  Context reading = context;
  for (const int lane : LanesOf{context.mask}) {
    const auto size = static_cast<std::uint32_t>(context.input(2)[lane]);
    const int source_bytes = instruction.variant != 0
                                 ? ((size & 1) != 0 ? 0 : bytes)
                                 : static_cast<int>(std::min<std::uint32_t>(size, bytes));
    PendingCopy copy{lane, bytes, context.site(), context.warp.committed_groups[lane]};
    copy.states.fill(defined);
    if (source_bytes == 0) {
      reading.mask &= ~lane_bit(lane);
    } else {
      Mask one = lane_bit(lane);
      const Span source = next_span(context, sources, one, source_bytes, false);
      const std::uint64_t offset = source.offset(sources, lane);
      std::memcpy(copy.data.data(), source.bytes + offset, source_bytes);
      if (source.states) std::memcpy(copy.states.data(), source.states + offset, source_bytes);
      if (context.grid.checks && source.region != nullptr && sources[lane] % bytes == 0) {
        const int whole_part = std::bit_floor(static_cast<unsigned>(source_bytes));
        RaceCheck(context, *source.region, sources, source.lanes, whole_part, false).run();
      }
    }
    Mask one = lane_bit(lane);
    const Span target = next_span(context, targets, one, bytes, true);
    copy.region = target.region;
    copy.offset = target.offset(targets, lane);
    if (context.grid.checks) {
      // It could land at any time from now on. Two threads may well copy the same bytes.
      RaceCheck(context, *target.region, targets, target.lanes, bytes, true).run(all_lanes);
      std::memset(target.states + copy.offset, state_of_pending_copy(context, targets[lane]),
                  bytes);
    }
    context.warp.copies.push_back(copy);
  }
  require_alignment(reading, sources, bytes);
  if (context.grid.counts) {
    if (reading.mask != 0) count_request(reading, sources, bytes, Use::load);
    count_request(context, targets, bytes, Use::store);
  }
}

void run_commit_copies(const Context& context) {
  for (const int lane : LanesOf{context.mask}) ++context.warp.committed_groups[lane];
}

void run_wait_for_copies(const Context& context) {
  land_copies(context, context.instruction->offset);
}

void run_mbarrier(const Context& context) {
  const auto kind = static_cast<Mbarrier>(context.instruction->variant);
  if (kind == Mbarrier::pending_count) {
    fill_lanes(context.output(0), context.mask, [&](int lane) -> std::uint64_t {
      return std::bit_cast<MbarrierState>(context.input(1)[lane]).pending;
    });
    return;
  }
  if (kind >= Mbarrier::track_copies) land_copies(context, -1);

  const Lanes addresses = generic_addresses(context);
  require_alignment(context, addresses, sizeof(MbarrierState));
  const bool tests = kind == Mbarrier::test_state || kind == Mbarrier::test_parity;
  Context passing = context;
  for (Mask remaining = context.mask; remaining != 0;) {
    const Span span = next_span(context, addresses, remaining, sizeof(MbarrierState), true);
    for (const int lane : LanesOf{span.lanes}) {
      const std::uint64_t offset = span.offset(addresses, lane);
      MbarrierState state{};
      std::memcpy(&state, span.bytes + offset, sizeof state);
      const bool is_defined = span.states == nullptr || span.states[offset] == defined;
      if (kind != Mbarrier::init && (!is_defined || state.is_valid == 0)) {
        fault(context, lane, "uninitialized",
              "uses a barrier object that has not been initialised.",
              "Let one thread initialise it, and synchronise the block before its first use.");
      }
      context.output(0)[lane] = apply(kind, state, context.input(1)[lane]);
      if (context.output(0)[lane] == 0) passing.mask &= ~lane_bit(lane);
      std::memcpy(span.bytes + offset, &state, sizeof state);
      if (span.states != nullptr) std::memset(span.states + offset, defined, sizeof state);
    }
  }
  if (tests) {
    acquire(passing, addresses);
  } else {
    fence(context, true);
    publish(context, addresses);
  }
}

}  // namespace warpcamp::sim

// cp.async and mbarrier. A copy lands only when it is waited for.
#include <algorithm>
#include <cstring>

#include "machine/access.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"

namespace warpcamp::sim {
namespace {

// Lands the copies of the context's lanes, but for those in their `groups_left` newest groups.
void land_copies(const Context& context, s64 groups_left) {
  std::erase_if(context.warp.copies, [&](const AsyncCopy& copy) {
    const s64 newer_groups = context.warp.committed_groups[copy.lane] - copy.group;
    if (!has_lane(context.mask, copy.lane) || newer_groups <= groups_left) return false;
    std::memcpy(copy.region->bytes + copy.offset, copy.data.data(), copy.bytes);
    context.notify(&Observer::on_copy_land, copy);
    return true;
  });
}

// Our own layout of the opaque 64-bit object.
struct MbarrierState {
  u64 pending : 31;
  u64 expected : 31;
  u64 is_valid : 1;
  u64 phase : 1;
};

u64 apply(Mbarrier kind, MbarrierState& state, u64 argument) {
  const auto count = static_cast<u32>(argument);
  const auto before = std::bit_cast<u64>(state);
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
    const auto size = static_cast<u32>(context.input(2)[lane]);
    int source_bytes = std::min<u32>(size, bytes);
    if (instruction.variant != 0) source_bytes = (size & 1) != 0 ? 0 : bytes;
    AsyncCopy copy{context.grid.copies_started++, lane, bytes, context.site(),
                   context.warp.committed_groups[lane]};
    Span source;
    const Access read{source, sources, Use::load, source_bytes};
    if (source_bytes == 0) {
      reading.mask &= ~lane_bit(lane);
    } else {
      source = span_of_lane(context, sources, lane, source_bytes, false);
      std::memcpy(copy.data.data(), source.bytes + source.offset(sources, lane), source_bytes);
      if (sources[lane] % bytes == 0) context.notify(&Observer::on_access, read);
    }
    const Span target = span_of_lane(context, targets, lane, bytes, true);
    copy.region = target.region;
    copy.offset = target.offset(targets, lane);
    context.notify(&Observer::on_copy_start, copy, read);
    context.warp.copies.push_back(copy);
  }
  require_alignment(reading, sources, bytes);
  if (reading.mask != 0) note_request(reading, sources, Use::load);
  note_request(context, targets, Use::store);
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
    fill_lanes(context.output(0), context.mask, [&](int lane) -> u64 {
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
      Span own = span;
      own.lanes = lane_bit(lane);
      MbarrierState state{};
      context.notify(&Observer::on_mbarrier, Access{own, addresses, Use::atomic, sizeof state});
      u8* place = span.bytes + span.offset(addresses, lane);
      std::memcpy(&state, place, sizeof state);
      if (kind != Mbarrier::init && state.is_valid == 0) fault_unset_mbarrier(context, lane);
      context.output(0)[lane] = apply(kind, state, context.input(1)[lane]);
      if (context.output(0)[lane] == 0) passing.mask &= ~lane_bit(lane);
      std::memcpy(place, &state, sizeof state);
    }
  }
  if (tests) return note_strong_read(passing, addresses);
  context.notify(&Observer::on_fence, true);
  context.notify(&Observer::on_strong_write, addresses);
}

}  // namespace warpcamp::sim

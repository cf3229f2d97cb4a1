// A barrier counts warps, as the hardware does. A warp has arrived when all its live lanes have.
#include <bit>

#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

constexpr const char* barrier_advice =
    "Every thread of the block must reach the same __syncthreads(): move it out of the branch, and "
    "give a loop around it the same number of iterations in all threads.";

void require_same_place(const Context& context, Barrier& barrier) {
  const u32 place = context.frame->path * 31 + context.instruction->position;
  const int lane = first_lane(context.mask);
  if (!barrier.place) {
    barrier.place = place;
    barrier.site = context.site();
    barrier.first_thread = context.thread_in_block(lane);
  }
  if (barrier.place == place || context.grid.deferred) return;
  Diagnostic finding = finding_at(
      context.grid, context.site(), FindingKind::barrier,
      format_text("{} reaches this barrier while {} waits at another.",
                  describe_thread(context, lane),
                  describe_index("thread", barrier.first_thread, context.grid.launch.block)),
      barrier_advice);
  finding.other = context.grid.line_of(barrier.site);
  finding.culprits = {culprit_of(context, lane),
                      {context.grid.work.tick, context.block.index, barrier.first_thread}};
  context.grid.reporter.report(finding);
}

void warn_of_absent_threads(const Context& context, const Barrier& barrier) {
  const Launch& launch = context.grid.launch;
  const u64 absent = volume(launch.block) - barrier.threads;
  if (absent == 0 || !barrier.place || barrier.site == context.grid.warned_site) return;
  context.grid.warned_site = barrier.site;
  context.grid.reporter.warn(finding_at(
      context.grid, barrier.site, FindingKind::barrier,
      format_text("{} of {} ended without reaching this barrier.", count_of(absent, "thread"),
                  describe_index("block", context.block.index, launch.grid)),
      "That is harmless if they had nothing to contribute, as after a bounds check."));
}

void resume(const Context& waiting, const Barrier& barrier) {
  const auto kind = static_cast<BarrierKind>(waiting.instruction->variant);
  const u32 result = kind == BarrierKind::count ? barrier.votes
                     : kind == BarrierKind::all ? barrier.votes == barrier.threads
                                                : barrier.votes != 0;
  if (kind != BarrierKind::sync)
    fill_lanes(waiting.output(0), waiting.mask, [&](int) { return result; });
}

void complete_if_full(const Context& context, int number) {
  Block& block = context.block;
  Barrier& barrier = block.barriers[number];
  Warp& own = context.warp;
  if (own.arrived[number] != 0 && (own.alive & ~own.arrived[number]) == 0) {
    own.arrived[number] = 0;
    barrier.warps |= lane_bit(own.index);
    context.notify(&Observer::on_barrier_arrival, number);
  }
  const int expected = barrier.expected_warps;
  const bool is_full = expected == 0 ? (block.live_warps & ~barrier.warps) == 0
                                     : std::popcount(barrier.warps) >= expected;
  if (barrier.warps == 0 || !is_full) return;

  if (expected == 0) {
    warn_of_absent_threads(context, barrier);
    ++block.meetings;
  }
  context.notify(&Observer::on_barrier_full, number);
  for (const int index : LanesOf{barrier.warps}) {
    Warp& warp = block.warps[index];
    for (Group& group : warp.groups) {
      if (!group.waits_at(number)) continue;
      resume(Context{context.grid, block, warp}.at(group), barrier);
      group = {group.frame, group.pc + 1, group.mask};
    }
  }
  barrier = {};
}

}  // namespace

bool arrive_at_barrier(const Context& context, u32 pc) {
  const Instruction& instruction = *context.instruction;
  const int lane = first_lane(context.mask);
  const auto number = static_cast<u32>(context.input(0)[lane]);
  const auto threads = static_cast<u32>(context.input(1)[lane]);
  if (number >= barrier_count || threads % warp_size != 0) {
    fault(context, lane, FindingKind::barrier,
          format_text("uses barrier {} for {} threads.", number, threads),
          "Barriers are numbered 0 to 15, and count whole warps.");
  }
  Barrier& barrier = context.block.barriers[number];
  const bool waits = static_cast<BarrierKind>(instruction.variant) != BarrierKind::arrive;
  barrier.expected_warps = threads / warp_size;
  barrier.threads += std::popcount(context.mask);
  if (instruction.input(2) >= 0 || context.input(2)[0] != 0) {
    barrier.votes += std::popcount(true_lanes(context.input(2)) & context.mask);
  }
  if (instruction.is_aligned && threads == 0 && context.site() != unknown_site) {
    require_same_place(context, barrier);
  }
  context.warp.arrived[number] |= context.mask;
  if (waits) {
    context.warp.groups.push_back(
        {context.frame, pc, context.mask, Group::Status::at_barrier, static_cast<u8>(number)});
  }
  complete_if_full(context, static_cast<int>(number));
  return !waits;
}

void complete_barriers(const Context& context) {
  for (int number = 0; number < barrier_count; ++number) {
    if (context.block.barriers[number].threads != 0) complete_if_full(context, number);
  }
}

void report_deadlock(Grid& grid, Block& block) {
  // A warp operation that waits explains more than the barrier that it holds up.
  std::vector<Context> waiting;
  for (const auto status : {Group::Status::at_collective, Group::Status::at_barrier}) {
    for (Warp& warp : block.warps) {
      for (const Group& group : warp.groups) {
        if (group.status == status) waiting.push_back(Context{grid, block, warp}.at(group));
      }
    }
  }
  const Context& first = waiting.front();
  const int lane = first_lane(first.mask);
  const bool in_warp = first.instruction->op == Op::collective;
  const Mask missing = first.warp.exchange.members[lane] & first.warp.alive & ~first.mask;
  std::string absent = "other threads that the barrier counts on";
  if (in_warp) absent = "lanes " + list_of_lanes(missing) + " of its warp, which the mask names,";
  Diagnostic finding = finding_at(
      grid, first.site(), FindingKind::barrier,
      format_text("{} waits here for ever: {} never arrive.", describe_thread(first, lane), absent),
      in_warp ? "Every lane in the mask must make the same call with the same mask. Move the call "
                "out of the branch, or build the mask with __ballot_sync before it."
              : barrier_advice);
  finding.culprits = {culprit_of(first, lane)};
  for (const Context& other : waiting) {
    const bool holds_up = !in_warp || (&other.warp == &first.warp && (other.mask & missing) != 0);
    if (holds_up && other.site() != first.site()) finding.other = grid.line_of(other.site());
  }
  grid.reporter.report(finding);
}

}  // namespace warpcamp::sim

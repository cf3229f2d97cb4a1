// Explains a launch in which every thread waits. Most wait only because another does.
#include "machine/access.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "machine/mbarrier.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

struct Explanation {
  int doubt;  // Lower for a wait that is more likely to be the cause.
  std::string awaited;
  const char* advice;
};

Explanation explain_mbarrier(Grid& grid, Block& block, u64 address) {
  const Region& region = *shared_region(grid, block, address);
  const MbarrierState state = MbarrierState::at(region.bytes + (address - region.base));
  if (state.pending == 0) {
    return {0,
            format_text("its barrier expects {} bytes, and copies bring {}", s64{state.bytes},
                        incoming_bytes(block, address)),
            "Announce exactly the bytes of the copies that report to this barrier: bytes, not "
            "elements."};
  }
  return {
      state.pending == state.expected ? 4 : 2,
      format_text("its barrier's phase has had {} of {}", state.expected - state.pending,
                  count_of(state.expected, "arrival")),
      "Check the count that the barrier was initialised with, and the parity that is waited "
      "for, which changes with each phase. If both are right, it may have gone on by two phases "
      "before this thread looked: nothing may refill a stage until all have read it."};
}

Explanation explain_wait(Grid& grid, Block& block, const Stall& stall) {
  if (stall.instruction->op == Op::mbarrier) return explain_mbarrier(grid, block, stall.mbarrier);
  switch (static_cast<Awaited>(stall.instruction->variant)) {
    case Awaited::registers:
      return {1,
              format_text("it asks for {} registers, and other warps have not given up enough",
                          stall.instruction->offset),
              "What the warpgroups claim must not add up to more than the block started with."};
    case Awaited::products:
      return {3, "another warp of its warpgroup never commits these products",
              "All four warps of a warpgroup must run the same wgmma instructions."};
    default:
      return {5, "other threads of its cluster never arrive",
              "Every thread of every block of the cluster must reach the barrier."};
  }
}

}  // namespace

std::optional<Diagnostic> explain_stall(Grid& grid,
                                        std::span<const std::unique_ptr<Cluster>> clusters) {
  std::optional<Diagnostic> best;
  int least_doubt = INT32_MAX;
  for (const auto& cluster : clusters) {
    for (Block& block : cluster->blocks) {
      for (const Warp& warp : block.warps) {
        if (warp.alive == 0 || warp.stall.instruction == nullptr) continue;
        const auto [doubt, awaited, advice] = explain_wait(grid, block, warp.stall);
        if (doubt >= least_doubt) continue;
        least_doubt = doubt;
        const std::string thread =
            describe_thread(warp.index * warp_size + warp.stall.lane, block.index, grid.launch);
        best = finding_at(grid, warp.stall.site, FindingKind::barrier,
                          format_text("{} waits here for ever: {}.", thread, awaited), advice);
      }
    }
  }
  return best;
}

}  // namespace warpcamp::sim

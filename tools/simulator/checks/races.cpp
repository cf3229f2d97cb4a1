#include "checks/races.hpp"

#include <bit>

#include "checks/history.hpp"
#include "checks/ordering.hpp"
#include "machine/faults.hpp"
#include "memory/windows.hpp"
#include "support/format.hpp"
#include "support/report.hpp"

namespace warpcamp::sim {
namespace {

bool has(const Access& access, std::uint32_t flag) { return (access.kind & flag) != 0; }

const char* verb_of(const Access& access) {
  if (!has(access, Access::writes)) return "reads";
  return has(access, Access::atomic) ? "updates" : "writes";
}

const char* advice_for(const Access& earlier, const Access& now, int distance) {
  if (has(earlier, Access::atomic) && has(now, Access::atomic)) {
    return "An atomic of block scope is atomic only within its block.";
  }
  if (distance == 0) {
    return "The lanes of a warp need not run in step. Put __syncwarp() or __syncthreads() between "
           "the two, or use an atomic if both update the same value.";
  }
  if (distance == 1) {
    return "Put __syncthreads() between the two, or use an atomic if both update the same value.";
  }
  return "Blocks run in any order, and __syncthreads() does not reach across them. Use an atomic, "
         "write to a separate array, or split the work into two kernels.";
}

}  // namespace

RaceCheck::RaceCheck(const Context& context, Region& region, const Lanes& addresses, Mask lanes,
                     int bytes, bool writes)
    : context_(context),
      region_(region),
      addresses_(addresses),
      lanes_(lanes),
      bytes_(bytes),
      // The host's own memory may be registered from any address.
      size_bits_(std::countr_zero(region.base | bytes)),
      block_first_(context.block.first_thread),
      block_threads_(context.grid.block_threads),
      block_synced_(context.block.synced),
      is_shared_(window_of(region.base) == shared_window) {
  const Instruction& instruction = *context.instruction;
  access_ = {block_first_ + context.thread_in_block(0), context.block.clock, context.site(),
             (writes ? Access::writes : 0) | (instruction.is_strong ? Access::atomic : 0) |
                 (instruction.block_scope ? Access::block_scope : 0)};
  // Shared memory keeps the records of the blocks that had it before.
  oldest_rival_ = is_shared_                      ? block_first_
                  : context.grid.follows_all_work ? context.grid.first_thread
                                                  : 1;
  if (!context.grid.follows_all_work) check_bulk_accesses();
}

void RaceCheck::as_plain_access_at(Site site) {
  access_.site = site;
  access_.kind &= Access::writes;
}

inline bool RaceCheck::is_plainly_before(const Access& earlier, const Access& now) const {
  return earlier.thread < oldest_rival_ || earlier.thread == now.thread ||
         (earlier.thread - block_first_ < block_threads_ && earlier.clock < block_synced_);
}

inline bool RaceCheck::is_before(const Access& earlier, const Access& now, int lane) const {
  return is_plainly_before(earlier, now) || happens_before(context_, earlier, lane);
}

// 0 within the warp, 1 within the block, 2 within the launch, 3 beyond it.
inline int RaceCheck::distance(const Access& earlier) const {
  if (earlier.thread - access_.thread < warp_size) return 0;
  if (earlier.thread - block_first_ < block_threads_) return 1;
  return earlier.thread >= context_.grid.first_thread ? 2 : 3;
}

inline bool RaceCheck::conflicts(const Access& earlier) const {
  const std::uint32_t either = earlier.kind | access_.kind;
  if ((either & Access::writes) == 0) return false;
  if ((earlier.kind & access_.kind & Access::atomic) == 0) return true;
  return (either & Access::block_scope) != 0 && distance(earlier) > 1;
}

void RaceCheck::check_others(Cell& cell, const Access& now, int lane) const {
  auto& [latest, older] = cell.others;
  if (conflicts(latest) && !is_before(latest, now, lane)) report_race(latest, lane);
  if (!conflicts(older) || is_before(older, now, lane)) return;
  // Whoever follows the latest atomic has seen the end of those before it: the last block to
  // count itself may reset the counter.
  const bool is_observed = has(older, Access::atomic) && has(latest, Access::atomic) &&
                           !has(now, Access::atomic) && is_before(latest, now, lane);
  if (!is_observed) report_race(older, lane);
  older = {};
}

inline void RaceCheck::check_cell(Cell& cell, const Access& now, int lane,
                                  bool is_same_value) const {
  auto& [latest, older] = cell.others;
  if (!is_same_value && !is_before(cell.write, now, lane)) report_race(cell.write, lane);
  if (((latest.kind | older.kind | now.kind) & Access::writes) != 0) check_others(cell, now, lane);
  if (now.kind == Access::writes) {
    cell = {now};
    return;
  }
  if (!is_plainly_before(latest, now) &&
      (is_plainly_before(older, now) || distance(latest) >= distance(older))) {
    older = latest;
  }
  latest = now;
}

[[gnu::always_inline]] inline void RaceCheck::check_lane(int lane, bool is_same_value) {
  const std::uint64_t offset = addresses_[lane] - region_.base;
  Access now = access_;
  now.thread += lane;
  for (std::uint64_t at = offset; at < offset + bytes_;) {
    AccessHistory::Page& page = region_.history.page(at, size_bits_);
    check_cell(page.cells[at % AccessHistory::page_bytes >> page.cell_bits], now, lane,
               is_same_value);
    at += std::uint64_t{1} << page.cell_bits;
  }
}

void RaceCheck::check(int lane, bool is_same_value) { check_lane(lane, is_same_value); }

void RaceCheck::check_all() {
  // A cell keeps two accesses, so of a run of lanes at one address only two need recording.
  std::uint64_t previous = 0;
  int repeats = 0;
  for (const int lane : LanesOf{lanes_}) {
    repeats = addresses_[lane] == previous ? repeats + 1 : 0;
    previous = addresses_[lane];
    if (repeats < 2 || has(access_, Access::writes)) check_lane(lane, false);
  }
}

void RaceCheck::check_bulk_accesses() const {
  const Work& work = context_.grid.work;
  for (const BulkAccess& earlier : region_.history.bulk) {
    if (work.clock.includes(earlier.work->tick)) continue;
    for (const int lane : LanesOf{earlier.writes || has(access_, Access::writes) ? lanes_ : 0}) {
      const std::uint64_t offset = addresses_[lane] - region_.base;
      if (!earlier.rows.overlaps(offset, offset + bytes_)) continue;
      report_stream_race(
          describe(region_, addresses_[lane]),
          format_text("{} of {} {}", describe_thread(context_, lane), work.name, verb_of(access_)),
          line_or_launch(work, access_.site),
          format_text("{} {}", earlier.work->name, earlier.writes ? "writes" : "reads"),
          earlier.work->origin.user_line());
    }
  }
}

void RaceCheck::report_race(const Access& earlier, int lane) const {
  const Grid& grid = context_.grid;
  const PastLaunch& launch = *history().launch_of(earlier.thread);
  const std::string place = describe(region_, addresses_[lane]);
  const SourceLine other = line_or_launch(*launch.work, earlier.site);
  if (distance(earlier) == 3) {
    report_stream_race(
        place,
        format_text("{} of {} {}", describe_thread(context_, lane), grid.work.name,
                    verb_of(access_)),
        line_or_launch(grid.work, access_.site),
        format_text("{} {}", describe_thread(launch, earlier.thread), verb_of(earlier)), other);
  }
  const std::uint32_t index = earlier.thread - grid.first_thread;
  Finding finding =
      finding_at(grid, access_.site, "race",
                 format_text("{} {} {}, {} of {} {} it on line {}, and nothing orders the two.",
                             describe_thread(context_, lane), verb_of(access_), place,
                             describe_index("thread", index % block_threads_, launch.block),
                             describe_index("block", index / block_threads_, launch.grid),
                             verb_of(earlier), other.line),
                 advice_for(earlier, access_, distance(earlier)));
  finding.other = other;
  report(finding);
}

}  // namespace warpcamp::sim

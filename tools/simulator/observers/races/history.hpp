// The work that has run, for finding races between streams.
#pragma once

#include "machine/launch.hpp"
#include "observers/observers.hpp"
#include "observers/races/access_history.hpp"
#include "observers/races/advice.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {

struct PastLaunch : Shapes {
  u32 first_thread = 0;
  WorkPointer work;
  bool signals_host = false;  ///< it uses a flag in memory that the host can see

  Culprit culprit(u32 thread) const {
    const u64 block_threads = round_up(volume(block), warp_size);
    const u64 index = thread - first_thread;
    return {work->tick, index / block_threads, index % block_threads};
  }

  std::string describe(u32 thread) const {
    const Culprit place = culprit(thread);
    return describe_thread(*place.thread, place.block, *this);
  }
};

class History {
 public:
  explicit History(Platform& platform) : platform_(platform) {}

  bool is_all_before(const Clock& clock) const { return clock.includes(finished_); }

  /// Numbers the launch's threads, and returns the first number.
  u32 add_launch(const Launch& launch, const WorkPointer& work) {
    constexpr u64 numbers = UINT32_MAX - 2048;  // Leaves room for a block beyond the last.
    const u64 block_threads = round_up(volume(launch.block), warp_size);
    if (volume(launch.grid) > numbers / block_threads) {
      platform_.reporter.report_unsupported("checking a launch of over four billion threads",
                                            work->origin.user_line());
    }
    const u64 threads = volume(launch.grid) * block_threads;
    if (next_thread_ + threads > numbers) {  // The numbers start again, so the old ones must go.
      regions.for_each([](AccessHistory& region) { region.forget_kernels(); });
      launches_.clear();
      next_thread_ = lowest_thread;
    }
    finished_.join(work->tick);
    launches_.push_back({launch, next_thread_, work});
    next_thread_ += threads;
    return launches_.back().first_thread;
  }

  /// The launch that a thread belongs to, or null if that is ordered before all work to come.
  const PastLaunch* launch_of(u32 thread) const {
    const auto after = std::ranges::upper_bound(launches_, thread, {}, &PastLaunch::first_thread);
    return after == launches_.begin() ? nullptr : &after[-1];
  }

  /// Checks a copy, memset or free against all that has touched the allocation, and records it.
  void add_bulk_access(const Allocation& allocation, const BulkAccess& access) {
    std::vector<BulkAccess>& bulk = regions[allocation].bulk;
    const Work& work = *access.work;
    if (!is_all_before(work.clock)) check_against_kernels(allocation, access);
    for (const BulkAccess& earlier : bulk) {
      if (earlier.work == access.work || work.clock.includes(earlier.work->tick)) continue;
      for (u64 row = 0; row < access.rows.count && (earlier.writes || access.writes); ++row) {
        const u64 start = access.rows.row(row);
        if (!earlier.rows.overlaps(start, start + access.rows.width)) continue;
        const u64 address = allocation.base + std::max(start, earlier.rows.start);
        report_race(allocation, address, access.party(), earlier.party());
      }
    }
    std::erase_if(bulk, [&](const BulkAccess& earlier) {
      const bool is_superseded = earlier.rows == access.rows &&
                                 (access.writes || !earlier.writes) &&
                                 work.clock.includes(earlier.work->tick);
      return is_superseded || settled_.includes(earlier.work->tick);
    });
    bulk.push_back(access);
    finished_.join(work.tick);
  }

  /// All work from now on will be ordered after `clock`.
  void settle(const Clock& clock) {
    settled_ = clock;
    const auto is_over = [&](const PastLaunch& past) { return clock.includes(past.work->tick); };
    launches_.erase(launches_.begin(), std::ranges::find_if_not(launches_, is_over));
  }

  PastLaunch& running() { return launches_.back(); }

  Party party(const PastLaunch& launch, const Stamp& stamp, const char* verb) const {
    return {format_text("{} of {} {} it", launch.describe(stamp.thread), launch.work->name, verb),
            launch.work.get(), platform_.line_of(*launch.work, stamp.site),
            launch.culprit(stamp.thread)};
  }

  [[noreturn]] void report_race(const Region& region, u64 address, const Party& later,
                                const Party& earlier) const {
    Diagnostic finding = explain_race(describe(region, address), later, earlier);
    finding.address = address;
    finding.advice = platform_.reporter.unless_failed_earlier(finding.advice);
    platform_.reporter.report(finding);
  }

  Shadow<AccessHistory> regions;

 private:
  void check_against_kernels(const Allocation& allocation, const BulkAccess& access) {
    const auto check = [&](const Stamp& earlier, u64 offset) {
      const bool wrote = earlier.has(Stamp::writes);
      const PastLaunch* launch = wrote || access.writes ? launch_of(earlier.thread) : nullptr;
      if (launch == nullptr || access.work->clock.includes(launch->work->tick)) return;
      if (access.is_hosts() && launch->signals_host) return;
      report_race(allocation, allocation.base + offset, access.party(),
                  party(*launch, earlier, wrote ? "writes" : "reads"));
    };
    for (u64 row = 0; row < access.rows.count; ++row) {
      const u64 end = access.rows.row(row) + access.rows.width;
      for (u64 offset = access.rows.row(row); offset < end;) {
        const u64 page_end = round_up(offset + 1, AccessHistory::page_bytes);
        const AccessHistory::Page* page = regions[allocation].find(offset);
        while (page != nullptr && offset < std::min(end, page_end)) {
          const Cell& cell = page->cells[offset % AccessHistory::page_bytes >> page->cell_bits];
          for (const Stamp& earlier : {cell.write, cell.others[0], cell.others[1]})
            check(earlier, offset);
          offset = ((offset >> page->cell_bits) + 1) << page->cell_bits;
        }
        offset = page_end;
      }
    }
  }

  static constexpr u32 lowest_thread = 32;

  Platform& platform_;
  Clock finished_;
  Clock settled_;
  std::vector<PastLaunch> launches_;
  u32 next_thread_ = lowest_thread;
};

}  // namespace warpcamp::sim

#include "observers/races/history.hpp"

#include "support/format.hpp"

namespace warpcamp::sim {

std::string PastLaunch::describe_thread(std::uint32_t thread) const {
  const std::uint64_t block_threads = round_up(volume(block), warp_size);
  const std::uint64_t index = thread - first_thread;
  return format_text("{} of {}", describe_index("thread", index % block_threads, block),
                     describe_index("block", index / block_threads, grid));
}

std::uint32_t History::add_launch(const Launch& launch, const WorkPointer& work) {
  constexpr std::uint64_t numbers = UINT32_MAX - 2048;  // Leaves room for a block beyond the last.
  const std::uint64_t block_threads = round_up(volume(launch.block), warp_size);
  if (volume(launch.grid) > numbers / block_threads) {
    platform_.reporter.report_unsupported("checking a launch of over four billion threads",
                                          work->origin.user_line());
  }
  const std::uint64_t threads = volume(launch.grid) * block_threads;
  if (next_thread_ + threads > numbers) {  // The numbers start again, so the old ones must go.
    regions.for_each([](AccessHistory& region) { region.forget_kernels(); });
    launches_.clear();
    next_thread_ = lowest_thread;
  }
  finished_.join(work->tick);
  launches_.push_back({next_thread_, launch.grid, launch.block, work});
  next_thread_ += threads;
  return launches_.back().first_thread;
}

const PastLaunch* History::launch_of(std::uint32_t thread) const {
  const auto after = std::ranges::upper_bound(launches_, thread, {}, &PastLaunch::first_thread);
  return after == launches_.begin() ? nullptr : &after[-1];
}

void History::settle(const Clock& clock) {
  settled_ = clock;
  const auto is_open = [&](const PastLaunch& launch) { return !clock.includes(launch.work->tick); };
  launches_.erase(launches_.begin(), std::ranges::find_if(launches_, is_open));
}

void History::check_against_kernels(const Allocation& allocation, const BulkAccess& access) {
  const auto check = [&](const Stamp& earlier, std::uint64_t offset) {
    const bool wrote = earlier.has(Stamp::writes);
    const PastLaunch* launch = wrote || access.writes ? launch_of(earlier.thread) : nullptr;
    if (launch == nullptr || access.work->clock.includes(launch->work->tick)) return;
    report_race(describe(allocation, allocation.base + offset), access.action(),
                access.work->origin.user_line(),
                format_text("{} of {} {}", launch->describe_thread(earlier.thread),
                            launch->work->name, wrote ? "writes" : "reads"),
                platform_.line_of(*launch->work, earlier.site));
  };
  for (std::uint64_t row = 0; row < access.rows.count; ++row) {
    const std::uint64_t end = access.rows.row(row) + access.rows.width;
    for (std::uint64_t offset = access.rows.row(row); offset < end;) {
      const std::uint64_t page_end = round_up(offset + 1, AccessHistory::page_bytes);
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

void History::add_bulk_access(const Allocation& allocation, const BulkAccess& access) {
  std::vector<BulkAccess>& bulk = regions[allocation].bulk;
  const Work& work = *access.work;
  if (!is_all_before(work)) check_against_kernels(allocation, access);
  for (const BulkAccess& earlier : bulk) {
    if (earlier.work == access.work || work.clock.includes(earlier.work->tick)) continue;
    for (std::uint64_t row = 0; row < access.rows.count && (earlier.writes || access.writes);
         ++row) {
      const std::uint64_t start = access.rows.row(row);
      if (!earlier.rows.overlaps(start, start + access.rows.width)) continue;
      report_race(describe(allocation, allocation.base + std::max(start, earlier.rows.start)),
                  access.action(), work.origin.user_line(), earlier.action(),
                  earlier.work->origin.user_line());
    }
  }
  std::erase_if(bulk, [&](const BulkAccess& earlier) {
    const bool is_superseded = earlier.rows == access.rows && (access.writes || !earlier.writes) &&
                               work.clock.includes(earlier.work->tick);
    return is_superseded || settled_.includes(earlier.work->tick);
  });
  bulk.push_back(access);
  finished_.join(work.tick);
}

void History::report_race(const std::string& place, const std::string& later,
                          const SourceLine& where, const std::string& earlier,
                          const SourceLine& other) const {
  Reporter& reporter = platform_.reporter;
  const std::string advice = reporter.unless_failed_earlier(
      "Put both in one stream, or record an event after the first and make the second's stream "
      "wait for it with cudaStreamWaitEvent.");
  reporter.report({FindingKind::race,
                   format_text("Two streams race for {}: {} it, {} it, and nothing orders them.",
                               place, earlier, later),
                   advice, where, other});
}

}  // namespace warpcamp::sim

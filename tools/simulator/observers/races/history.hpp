// The work that has run, for finding races between streams.
#pragma once

#include "machine/launch.hpp"
#include "observers/observers.hpp"
#include "observers/races/access_history.hpp"

namespace warpcamp::sim {

struct PastLaunch {
  std::uint32_t first_thread = 0;
  Shape grid{};
  Shape block{};
  WorkPointer work;

  /// "thread 5 of block 2".
  std::string describe_thread(std::uint32_t thread) const;
};

class History {
 public:
  explicit History(Platform& platform) : platform_(platform) {}

  bool is_all_before(const Work& work) const { return work.clock.includes(finished_); }

  /// Numbers the launch's threads, and returns the first number.
  std::uint32_t add_launch(const Launch& launch, const WorkPointer& work);

  /// The launch that a thread belongs to, or null if that is ordered before all work to come.
  const PastLaunch* launch_of(std::uint32_t thread) const;

  /// Checks a copy, memset or free against all that has touched the allocation, and records it.
  void add_bulk_access(const Allocation& allocation, const BulkAccess& access);

  /// All work from now on will be ordered after `clock`.
  void settle(const Clock& clock);

  /// `later` and `earlier` each say who did what, as "cudaMemcpyAsync reads".
  [[noreturn]] void report_race(const std::string& place, const std::string& later,
                                const SourceLine& where, const std::string& earlier,
                                const SourceLine& other) const;

  Shadow<AccessHistory> regions;

 private:
  void check_against_kernels(const Allocation& allocation, const BulkAccess& access);

  static constexpr std::uint32_t lowest_thread = 32;

  Platform& platform_;
  Clock finished_;
  Clock settled_;
  std::vector<PastLaunch> launches_;
  std::uint32_t next_thread_ = lowest_thread;
};

}  // namespace warpcamp::sim

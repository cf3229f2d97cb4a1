// The work that has run, for finding races between streams.
#pragma once

#include <memory>
#include <vector>

#include "machine/launch.hpp"
#include "memory/region.hpp"

namespace warpcamp::sim {

struct PastLaunch {
  std::uint32_t first_thread = 0;
  Shape grid{};
  Shape block{};
  std::shared_ptr<const Work> work;
};

class History {
 public:
  bool is_all_before(const Work& work) const { return work.clock.includes(finished_); }

  /// Numbers the launch's threads, and returns the first number.
  std::uint32_t add_launch(const Launch& launch, const std::shared_ptr<const Work>& work);

  /// The launch that a thread belongs to, or null if that is ordered before all work to come.
  const PastLaunch* launch_of(std::uint32_t thread) const;

  /// Checks a copy, memset or free against all that has touched the allocation, and records it.
  void add_bulk_access(Allocation& allocation, const BulkAccess& access);

  /// All work from now on will be ordered after `clock`.
  void settle(const Clock& clock);

 private:
  void check_against_kernels(const Allocation& allocation, const BulkAccess& access) const;

  static constexpr std::uint32_t lowest_thread = 32;

  Clock finished_;
  Clock settled_;
  std::vector<PastLaunch> launches_;
  std::uint32_t next_thread_ = lowest_thread;
};

History& history();

/// "thread 5 of block 2 of kernel scale".
std::string describe_thread(const PastLaunch& launch, std::uint32_t thread);

/// `later` and `earlier` each say who did what, as "cudaMemcpyAsync reads".
[[noreturn]] void report_stream_race(const std::string& place, const std::string& later,
                                     SourceLine where, const std::string& earlier,
                                     SourceLine other);

}  // namespace warpcamp::sim

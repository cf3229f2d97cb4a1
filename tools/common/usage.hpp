// What a process and all its descendants are using, as /proc tells it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

namespace warpcamp {

struct Usage {
  std::vector<pid_t> processes;  ///< the root first
  std::size_t threads = 0;
  std::size_t memory_bytes = 0;  ///< resident or swapped out; reserved addresses do not count
  double cpu_seconds = 0;
  bool wants_to_run = false;  ///< some thread is on a core, or waits for one or for the disk
};

/// Stops counting after a few thousand threads, so that it ends however fast they multiply.
Usage usage_of(pid_t root);

/// Measures how long a program would have taken on an idle machine: time that it spends working or
/// asleep counts, and time that it waits for a core does not.
class FairClock {
 public:
  static constexpr double tick_seconds = 0.1;

  explicit FairClock(pid_t root) : root_(root) {}

  /// To be called about every tick_seconds.
  void tick();

  double seconds() const { return seconds_; }
  /// What the program had at the last tick.
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  pid_t root_;
  double seconds_ = 0;
  std::size_t memory_bytes_ = 0;
  std::optional<double> cpu_seconds_;
  std::chrono::steady_clock::time_point last_tick_ = std::chrono::steady_clock::now();
};

}  // namespace warpcamp

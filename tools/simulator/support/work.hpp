// What is submitted to streams, and its order, as vector clocks.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "support/source_lines.hpp"

namespace warpcamp::sim {

/// A place on one timeline. A timeline is a stream, or one chain of a graph's nodes.
struct Tick {
  std::size_t timeline = 0;
  u64 count = 0;
};

/// How far each timeline is known to have come.
class Clock {
 public:
  u64 at(std::size_t timeline) const { return timeline < counts_.size() ? counts_[timeline] : 0; }

  bool includes(Tick tick) const { return at(tick.timeline) >= tick.count; }

  bool includes(const Clock& other) const {
    for (std::size_t i = 0; i < other.counts_.size(); ++i) {
      if (at(i) < other.counts_[i]) return false;
    }
    return true;
  }

  /// The same, but short of `tick`.
  Clock before(Tick tick) const {
    Clock earlier = *this;
    if (includes(tick) && tick.count != 0) earlier.counts_[tick.timeline] = tick.count - 1;
    return earlier;
  }

  void join(Tick tick) {
    if (counts_.size() <= tick.timeline) counts_.resize(tick.timeline + 1);
    counts_[tick.timeline] = std::max(counts_[tick.timeline], tick.count);
  }

  void join(const Clock& other) {
    for (std::size_t i = other.counts_.size(); i-- > 0;) join(Tick{i, other.counts_[i]});
  }

 private:
  std::vector<u64> counts_;
};

/// `count` runs of `width` bytes, `pitch` apart.
struct Rows {
  u64 start = 0;
  u64 width = 0;
  u64 pitch = width;
  u64 count = 1;

  u64 row(u64 index) const { return start + index * pitch; }
  u64 end() const { return row(count - 1) + width; }
  bool operator==(const Rows&) const = default;

  bool overlaps(u64 from, u64 to) const {
    if (to <= start || from >= end()) return false;
    const u64 first_not_before = from < start + width ? 0 : (from - start - width) / pitch + 1;
    return row(first_not_before) < to;
  }
};

/// Where a copy reads and where it writes: a device's number, or a kind of host memory.
struct Route {
  static constexpr int pinned = -1;
  static constexpr int pageable = -2;

  int from = 0;
  int to = 0;

  auto operator<=>(const Route&) const = default;
};

struct Work {
  /// An exchange is with other ranks, and the last is an access by the host's own code.
  enum class Kind { other, kernel, copy, exchange, host };

  Kind kind = Kind::other;
  std::string name;  ///< for messages: "kernel saxpy", "cudaMemcpyAsync"

  // Of a kernel.
  std::string full_name;
  u64 blocks = 0;
  u64 threads = 0;
  u32 registers = 0;
  u32 spill_bytes = 0;

  // Of a copy.
  Route route;
  u64 bytes = 0;  ///< also what this rank gives to an exchange
  bool is_asynchronous = false;

  // The queue fills these in.
  HostTrace origin;
  std::shared_ptr<const HostTrace> stream_origin;  ///< null for a default stream
  int device = 0;                                  ///< the current one, when it was queued
  bool is_in_graph = false;
  Tick tick;
  Clock clock;  ///< itself and all that is ordered before it
  /// Of a dependent launch: what is ordered before it until it waits for the kernel that it
  /// follows.
  std::optional<Clock> early_clock;

  const Clock& clock_at_start() const { return early_clock ? *early_clock : clock; }
};

using WorkPointer = std::shared_ptr<const Work>;

}  // namespace warpcamp::sim

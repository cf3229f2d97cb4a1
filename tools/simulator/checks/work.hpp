// Stream order, as vector clocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "support/host_trace.hpp"

namespace warpcamp::sim {

/// A place on one timeline. A timeline is a stream, or one chain of a graph's nodes.
struct Tick {
  std::size_t timeline = 0;
  std::uint64_t count = 0;
};

/// How far each timeline is known to have come.
class Clock {
 public:
  std::uint64_t at(std::size_t timeline) const {
    return timeline < counts_.size() ? counts_[timeline] : 0;
  }

  bool includes(Tick tick) const { return at(tick.timeline) >= tick.count; }

  bool includes(const Clock& other) const {
    for (std::size_t i = 0; i < other.counts_.size(); ++i) {
      if (at(i) < other.counts_[i]) return false;
    }
    return true;
  }

  void join(Tick tick) {
    if (counts_.size() <= tick.timeline) counts_.resize(tick.timeline + 1);
    counts_[tick.timeline] = std::max(counts_[tick.timeline], tick.count);
  }

  void join(const Clock& other) {
    for (std::size_t i = other.counts_.size(); i-- > 0;) join(Tick{i, other.counts_[i]});
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Anything that was submitted to a stream.
struct Work {
  std::string name;  ///< for messages: "kernel saxpy", "cudaMemcpyAsync"
  HostTrace origin;
  Tick tick;
  Clock clock;  ///< itself and all that is ordered before it
};

}  // namespace warpcamp::sim

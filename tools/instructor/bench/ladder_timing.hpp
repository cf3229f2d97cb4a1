#pragma once

#include <string>
#include <vector>

#include "common/status.hpp"
#include "engine/check/passes.hpp"
#include "instructor/bench/bench_results.hpp"

namespace warpcamp {

struct TimedLadder {
  Status status = Status::passed;
  BenchResult timed;  ///< only the rows that have a time
  std::vector<std::string> notes;
};

struct BenchSettings {
  std::vector<std::string> flags;  ///< Google Benchmark's
  bool only_goal = false;
  std::vector<std::string> files;  ///< to time in the ladder's place
  fs::path cccl;  ///< headers with which a peer from CUB or Thrust is built a second time
};

/// Leaves Google Benchmark's file in `out`. A handout has no ladder, so there the student's
/// `own_file` takes its place beside the peer.
TimedLadder time_ladder(const Runner& runner, const Probe& gpu, const fs::path& own_file,
                        const BenchSettings& settings, const fs::path& out);

}  // namespace warpcamp

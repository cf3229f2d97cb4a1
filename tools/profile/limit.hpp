// From counters to the one thing that holds a kernel back.
#pragma once

#include <string>
#include <vector>

#include "profile/nsight_report.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

struct Limit {
  std::string name;  ///< such as "bank conflicts"; empty if nothing stands out
  std::string evidence;
  std::string advice;
  int line = 0;  ///< where one is to blame
  std::string picture;
  std::string file;  ///< of that line; empty for the profiled file
};

/// A counter worth showing, with its value in words.
struct Reading {
  std::string name;
  std::string value;
};

struct Diagnosis {
  std::vector<Reading> readings;
  Limit limit;
};

Diagnosis diagnose_hardware(const ProfiledKernel& kernel, const ProfiledLines& lines);

/// From the simulator's counts of the lab's counted case.
Diagnosis diagnose_counts(const Outcome& outcome);

/// 0 if it was not measured.
inline double figure_of(const Figures& figures, const std::string& name) {
  const auto found = figures.find(name);
  return found == figures.end() ? 0 : found->second;
}

/// What to try, whichever of the two found the limit.
namespace remedy {
inline constexpr const char* coalesce =
    "Let neighbouring threads touch neighbouring addresses. Where they cannot, turn the data round "
    "in shared memory.";
inline constexpr const char* spread_banks =
    "Word w lies in bank w % 32. Pad each row of the array by one word, or let neighbouring "
    "threads take neighbouring words.";
inline constexpr const char* combine_first =
    "Atomics on one address take turns. Combine values within the warp and the block first, and "
    "let few threads touch global memory.";
inline constexpr const char* more_blocks =
    "A block runs on one multiprocessor. Launch several for each of gpu.sm_count.";
inline constexpr const char* fill_warps =
    "Make the block's size a multiple of 32, and let the threads of a warp take the same branches.";
}  // namespace remedy

}  // namespace warpcamp

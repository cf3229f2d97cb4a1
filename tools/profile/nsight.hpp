// Runs a lab's timed workload once under Nsight Compute.
#pragma once

#include <string>
#include <vector>

#include "engine/check/passes.hpp"
#include "profile/nsight_report.hpp"

namespace warpcamp {

/// Each launch is replayed several times, so a loop of hundreds would take minutes.
inline constexpr int most_profiled_launches = 32;

struct NsightProfile {
  std::string problem;  ///< why the profiler could not be used here
  Outcome outcome;
  std::string workload;
  std::vector<ProfiledKernel> kernels;
  ProfiledLines lines;  ///< of the first kernel
};

/// If it works, the profiler's own report is left at `report`, which ends in .ncu-rep.
NsightProfile run_nsight(const Runner& runner, const Implementation& implementation,
                         const Probe& gpu, const fs::path& report);

/// What the profiler's messages say went wrong, and what to do; empty if they report no error.
std::string nsight_problem(const std::string& log);

}  // namespace warpcamp

// Reads the CSV that `ncu --import REPORT --csv --print-units base` prints.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/outcome.hpp"

namespace warpcamp::cli {

struct ProfiledKernel {
  std::string name;
  int launches = 0;
  double seconds = 0;      ///< of all its launches
  int longest_launch = 0;  ///< counted among all kernels' launches
  Figures metrics;         ///< of that launch, by Nsight Compute's names
};

/// From `--page raw`. The kernel that took the longest comes first.
std::vector<ProfiledKernel> read_kernels(std::string_view csv);

/// For each source line, the sums of its instructions' columns.
using ProfiledLines = std::map<int, Figures>;

/// Columns of our own. An atomic's traffic is counted here, and not among sectors or bank passes.
inline constexpr const char* global_atomics_column = "Global Atomics";
inline constexpr const char* colliding_atomics_column = "Colliding Global Atomics";
inline constexpr const char* shared_atomics_column = "Shared Atomics";

/// From `--page source --print-source cuda,sass`, for the lines of the file that has this name.
ProfiledLines read_lines(std::string_view csv, const std::string& file_name);

}  // namespace warpcamp::cli

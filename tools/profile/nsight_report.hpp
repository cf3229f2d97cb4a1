// Reads the CSV that `ncu --import REPORT --csv --print-units base` prints.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/outcome.hpp"

namespace warpcamp {

struct ProfiledKernel {
  std::string name;
  int launches = 0;
  double seconds = 0;      ///< of all its launches
  int longest_launch = 0;  ///< counted among all kernels' launches
  Figures metrics;         ///< of that launch, by Nsight Compute's names
};

/// From `--page raw`. The kernel that took the longest comes first.
std::vector<ProfiledKernel> read_kernels(std::string_view csv);

struct SourceLine {
  std::filesystem::path file;
  int number = 0;  ///< 0 if it is not known

  auto operator<=>(const SourceLine&) const = default;
};

/// For each source line, the sums of its instructions' columns.
using ProfiledLines = std::map<SourceLine, Figures>;

/// Columns of our own. An atomic's traffic is counted here, and not among sectors or bank passes.
inline constexpr const char* global_atomics_column = "Global Atomics";
inline constexpr const char* colliding_atomics_column = "Colliding Global Atomics";
inline constexpr const char* shared_atomics_column = "Shared Atomics";

/// Turns the compiler's name for a file into the user's. The toolkit's headers stay as they are.
using RealFile = std::function<std::filesystem::path(const std::filesystem::path&)>;

/// From `--page source --print-source cuda,sass`, or `sass`. An instruction goes to a line of
/// `source` if it can, or else to one in a header of the user's or the course's.
ProfiledLines read_lines(std::string_view csv, const std::filesystem::path& source,
                         const RealFile& real_file);

}  // namespace warpcamp

// How long a call would take on a modelled GPU, and why. docs/estimate.md lists the limits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

// clang-format off
#define WARPCAMP_BOTTLENECKS(X) \
  X(issue) X(fp32) X(integer) X(multiply) X(fp64) X(special) X(division) X(tensor_cores) \
  X(barriers) X(constants) X(l1) X(bank_conflicts) X(uncoalesced) X(shared_atomics) X(l2_link) \
  X(l2) X(dram) X(global_atomics) X(latency) \
  X(too_few_blocks) X(block_starts) X(launches) X(copies) X(allocations) X(waits)
// clang-format on

#define WARPCAMP_ENUMERATOR(name) name,
#define WARPCAMP_NAME(name) std::string_view(#name),
enum class Bottleneck { WARPCAMP_BOTTLENECKS(WARPCAMP_ENUMERATOR) };
inline constexpr std::array bottleneck_names = {WARPCAMP_BOTTLENECKS(WARPCAMP_NAME)};
#undef WARPCAMP_NAME
#undef WARPCAMP_ENUMERATOR

constexpr std::string_view name_of(Bottleneck limit) { return bottleneck_names[int(limit)]; }

constexpr std::optional<Bottleneck> bottleneck_named(std::string_view name) {
  const auto found = std::ranges::find(bottleneck_names, name);
  return found == bottleneck_names.end()
             ? std::nullopt
             : std::optional(Bottleneck(found - bottleneck_names.begin()));
}

struct CostlyLine {
  std::string file;
  int line = 0;
  double share = 0;  ///< of what limits its kernel
};

/// All launches of one kernel, or all copies of one kind.
struct TimedPart {
  std::string name;
  bool is_kernel = false;
  std::uint64_t count = 0;
  double seconds = 0;
  Bottleneck limit{};
  std::vector<CostlyLine> lines;
  double flops = 0;
  double dram_bytes = 0;
  unsigned registers = 0;
  unsigned spill_bytes = 0;
  double occupancy = 0;
  double tensor_flops = 0;
  double fp64_flops = 0;
  double flops_as_halves = 0;   ///< how many on halves would take the tensor cores as long
  std::string occupancy_limit;  ///< in words; empty at 100%
};

struct Estimate {
  double seconds = 0;  ///< 0 if there is none
  Bottleneck limit{};
  std::vector<TimedPart> parts;   ///< the longest first
  bool rests_on_results = false;  ///< the host has launched more after it read what a sample gave
};

}  // namespace warpcamp

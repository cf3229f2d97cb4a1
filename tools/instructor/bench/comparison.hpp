// Two sets of benchmark results, side by side.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "common/status.hpp"
#include "engine/text/layout.hpp"
#include "instructor/bench/bench_results.hpp"

namespace warpcamp {

/// Two runs differ by this much even when the samples within each agree.
inline constexpr double least_noise = 0.02;

struct TimeChange {
  std::string lab;
  std::string workload;
  std::string name;
  double old_seconds = 0;
  double new_seconds = 0;
  double noise = 0;  ///< the two spreads together, and at least `least_noise`

  double change() const { return new_seconds / old_seconds - 1; }
  bool is_slower() const { return change() > noise; }
  bool is_faster() const { return change() < -noise; }
};

struct BenchComparison {
  std::vector<TimeChange> changes;
  std::vector<std::string> only_old;
  std::vector<std::string> only_new;
  std::vector<std::string> notes;  ///< how the two machines differ

  /// Failed if anything is slower, and unchecked if nothing is on both sides.
  Status status() const;
};

/// The results of `labs` in `place`, or all if none are named. Throws a Refusal if it holds no
/// results at all, or two of one lab.
std::vector<BenchResult> read_side(const fs::path& place, const std::vector<std::string>& labs);

/// Throws a Refusal unless all of `old` were timed on a GPU of this name.
void require_same_gpu(const std::vector<BenchResult>& old, const std::string& gpu);

/// Where new results go: `out`, or its subfolder new/ if they would replace any of `old`.
fs::path folder_sparing(const std::vector<BenchResult>& old, const fs::path& out);

BenchComparison compare_results(const std::vector<BenchResult>& old,
                                const std::vector<BenchResult>& fresh);

std::string comparison_text(const BenchComparison& comparison, const Layout& page);
nlohmann::json comparison_json(const BenchComparison& comparison);

}  // namespace warpcamp

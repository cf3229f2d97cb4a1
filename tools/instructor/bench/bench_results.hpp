// The files that `bench` writes: Google Benchmark's JSON, one for each lab.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "protocol/outcome.hpp"
#include "protocol/peers.hpp"

namespace warpcamp {

/// One implementation on one workload.
struct BenchRow {
  std::string workload;
  std::string name;
  Metrics figures;      ///< those of a timed check, and none if there is a `problem`
  std::string problem;  ///< why it has no time
  double bytes_per_second = 0;
  double flops_per_second = 0;
  bool upload_bound = false;
  std::string scripted_peer;  ///< its name, if it is a peer that a script timed in another run

  bool is_timed() const { return problem.empty(); }
  bool is_peer() const { return names_peer(name) || !scripted_peer.empty(); }
  double seconds() const { return figures.at(Metric::seconds); }
};

struct BenchResult {
  fs::path file;
  std::string lab;
  std::string gpu;
  std::string cuda_toolkit;
  std::string cuda_driver;  ///< the newest CUDA that the driver supports
  std::string day;
  Figures device;  ///< compute_capability, and any of sm_count, memory_bytes and NAME_ceiling
  std::vector<BenchRow> rows;
};

/// None if the file is some other JSON. Throws a Refusal if it is one of ours, but damaged.
std::optional<BenchResult> read_bench_result(const fs::path& file);

/// The results directly in a folder, or in one file. Peers that a script timed join their lab's
/// result.
std::vector<BenchResult> read_bench_results(const fs::path& place);

}  // namespace warpcamp

// Made-up results, grades and workspaces, in the formats that the commands store.
#pragma once

#include <string>
#include <vector>

#include "support/cli.hpp"

namespace warpcamp::test {

struct SampleTime {
  std::string name;
  double microseconds = 0;  ///< 0 for a version that failed
  double spread = 0.001;
};

/// Each call moves 1 GB, on a GPU whose ceilings are 2,000 GB/s and 40 TFLOP/s.
struct SampleRun {
  std::string lab;
  std::vector<SampleTime> times;
  double flops_per_byte = 0.25;
  std::string gpu = "Test GPU";
};

std::string bench_json(const SampleRun& run);

inline const std::string name_with_markup = "<img src=x onerror=\"alert('é')\"> & Co";

/// Under `folder`: grades/ of two labs, five students' homes/, and bench/.
void save_sample_class(const fs::path& folder);

}  // namespace warpcamp::test

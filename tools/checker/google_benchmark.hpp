#pragma once

#include <vector>

#include <warpcamp/lab/benchmark.hpp>

#include "checker/trial.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// Times every module on every workload, and reports through Google Benchmark, which reads its own
/// flags from `argv`. A module's outcome has a finding if it was wrong on any workload.
std::vector<Outcome> run_benchmarks(int argc, char** argv, const Request& request, Trials& trials,
                                    const std::vector<Workload>& workloads);

}  // namespace warpcamp::harness

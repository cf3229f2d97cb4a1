// A lab's benchmark.cpp names the shapes to time and hands over to the harness, which makes the
// file both the lab's Google Benchmark program and its checker.
#pragma once

#include <vector>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/problem.hpp>

namespace warpcamp::harness {

/// The limit that a workload runs into first. That of the tensor cores is not measured, as each
/// generation needs other instructions to reach it: such a workload stands beside its peer alone.
enum class Ceiling { copy, fp32, fp64, upload, tensor_cores };

struct Workload {
  Case test_case;
  double bytes = 0;  ///< compulsory traffic: each input read once and each output written once
  double flops = 0;
  Ceiling ceiling = Ceiling::copy;
  double items = 0;  ///< how many a call makes of what "items" in lab.json names, such as tokens
};

/// Left empty by a lab whose speed means nothing, which is then never timed.
struct Workloads {
  /// What `check` times for the speed goals: well past the L2 cache, yet ready in a second.
  Workload goal;
  /// What `bench` times. A ladder must climb on the first.
  std::vector<Workload> benchmarks;
};

/// Carries out the request in argv[1]; further arguments are Google Benchmark's.
/// Link the warpcamp_checker library for it.
int run(int argc, char** argv, const Problem& problem, const Workloads& workloads);

}  // namespace warpcamp::harness

// What a checker can be asked to do. Timed modules take turns, so that drift falls on all alike.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <warpcamp/lab/benchmark.hpp>

#include "checker/trial.hpp"
#include "checker/worker_process.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// How long one call may take.
double time_limit(const Request& request, const Case& test_case);

/// Holds each of the request's modules, in a worker of its own, to the lab's cases.
/// Throws BadInput if the request names a file that the lab cannot take.
std::vector<Outcome> check_modules(const Request& request, Trials& trials);

/// What the module's kernels do in `trial`, counted by a worker that runs none of its host code.
/// Throws Unavailable unless those launches give the right answer by themselves.
Metrics recount(const Request& request, Trials& trials, const Module& module, const Trial& trial);

/// Times every module on every workload, and reports through Google Benchmark, which reads its own
/// flags from `argv`. A module's outcome has a finding if it was wrong on any workload.
std::vector<Outcome> run_benchmarks(int argc, char** argv, const Request& request, Trials& trials,
                                    const std::vector<Workload>& workloads);

/// A call that is timed at less than this cannot have done the work.
double least_seconds(const Workload& workload, const Device& device, double copy_ceiling,
                     double own_ceiling);

/// The checker's own clock for a sample includes what the worker does around the call. That is the
/// `overhead` of a worker that we trust. Gives `reported`, unless it is clearly less than the rest.
double credible_seconds(double reported, double outside, double overhead);

struct Contestant {
  Module module;
  WorkerProcess* worker;
  std::size_t index;  ///< among that worker's modules
};

/// The outcomes hold samples and metrics, or findings: wrong code gets no time. The ceiling is
/// measured in the last contestant's worker. Throws Unavailable if the workload does not fit.
std::vector<Outcome> hold_contest(const Request& request, Trials& trials, const Workload& workload,
                                  const std::vector<Contestant>& contestants, std::size_t samples);

/// Times the request's first module for its goals. The rest run in a process that it cannot reach.
std::vector<Outcome> time_for_goals(const Request& request, Trials& trials,
                                    const Workload& workload);

/// One checked call. None of the harness's own kernels run, so a profiler sees only the module's.
Outcome call_once(const Request& request, Trials& trials, const Workload& workload);

/// One call on the simulator, of which only a sample runs. If that cannot be done the outcome is
/// unchecked: a sample says nothing of whether the code is right.
Outcome estimate_once(const Request& request, Trials& trials, const Workload& workload);

/// One case on the simulator: its first call or, if only that is wrong, its second. Throws BadInput
/// if the lab has no such case.
Response trace_case(const Request& request, Trials& trials);

/// For a module of directives. There are none unless GCC compiled it.
Metrics metrics_of_offloaded_code(const Module& module);

}  // namespace warpcamp::harness

// The main() of every lab's program.
#include <sys/prctl.h>

#include <cstdio>
#include <exception>

#include <warpcamp/lab/benchmark.hpp>

#include "checker/tasks.hpp"
#include "checker/trial.hpp"
#include "checker/worker_process.hpp"
#include "protocol/messages.hpp"

namespace warpcamp::harness {
namespace {

const Workload& goal_of(const Request& request, const Workloads& workloads) {
  if (request.workload.sizes.empty()) return workloads.goal;
  for (const Workload& each : workloads.benchmarks) {
    if (each.test_case.sizes == request.workload.sizes &&
        (request.workload.data.empty() || each.test_case.data == request.workload.data))
      return each;
  }
  throw BadInput("A step's workload has to be one of those in its lab's benchmark.cpp.");
}

Response respond(int argc, char** argv, const Request& request, const Problem& problem,
                 const Workloads& workloads) {
  Trials trials(problem, request.settings.seed);
  // The expected values are in this process, so no other of the same user may read its memory.
  prctl(PR_SET_DUMPABLE, 0);
  try {
    if (request.task == Task::check) return {.outcomes = check_modules(request, trials)};
    if (request.task == Task::trace) return trace_case(request, trials);
    if (workloads.benchmarks.empty()) {
      return {.outcomes = {request.settings.modules.size(), Outcome{}}, .nothing_to_time = true};
    }
    const Workload& goal = goal_of(request, workloads);
    if (request.task == Task::goals) {
      return {.outcomes = time_for_goals(request, trials, goal),
              .workload = label_of(problem, goal.test_case)};
    }
    if (request.task == Task::once || request.task == Task::estimate) {
      const auto call = request.task == Task::once ? call_once : estimate_once;
      return {.outcomes = {call(request, trials, goal)},
              .workload = label_of(problem, goal.test_case)};
    }
    const auto chosen = request.only_goal ? std::vector{goal} : workloads.benchmarks;
    return {.outcomes = run_benchmarks(argc, argv, request, trials, chosen)};
  } catch (const BadInput& error) {
    return {.bad_input = error.what()};
  } catch (const Unavailable& error) {
    return {.outcomes = {request.settings.modules.size(), {.unchecked = error.what()}}};
  }
}

}  // namespace

int run(int argc, char** argv, const Problem& problem, const Workloads& workloads) {
  if (argc < 2 || argv[1][0] != '{') {
    std::fputs("This program is started by `warpcamp check` and `warpcamp bench`.\n", stderr);
    return 2;
  }
  try {
    const auto request = decode<Request>(argv[1]);
    // What follows the request is Google Benchmark's command line. It records the program's name in
    // results that people share, so that is not a path.
    std::string name = request.lab;
    argv[1] = name.data();
    const Response response = respond(argc - 1, argv + 1, request, problem, workloads);
    return dprintf(reply_descriptor, "%s", encode(response).c_str()) < 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace warpcamp::harness

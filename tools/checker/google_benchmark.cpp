// Google Benchmark runs one benchmark after another, but fair ratios need the implementations to
// take turns. So a workload's contest is held when the first of its benchmarks starts, and each
// repetition then reports one of the samples taken, as a manual time.
#include "checker/tasks.hpp"

#include <benchmark/benchmark.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "checker/trial.hpp"
#include "checker/worker_process.hpp"

namespace warpcamp::harness {
namespace {

constexpr std::size_t samples = 51;

// "rows:16384/cols:16384", as Google Benchmark writes named arguments.
std::string arguments_text(const Problem& problem, const Case& test_case) {
  std::string text;
  for (std::size_t i = 0; i < test_case.sizes.size(); ++i) {
    text += fmt::format("/{}:{}", problem.size_names.at(i), test_case[i]);
  }
  return test_case.data.empty() ? text : text + '/' + test_case.data;
}

void describe_run(const Request& request, const Probe& probe) {
  const auto version = [](int code) { return fmt::format("{}.{}", code / 1000, code % 1000 / 10); };
  benchmark::AddCustomContext("format", "1");
  benchmark::AddCustomContext("lab", request.lab);
  benchmark::AddCustomContext("seed", std::to_string(request.settings.seed));
  benchmark::AddCustomContext("gpu", probe.device.name);
  benchmark::AddCustomContext("compute_capability",
                              std::to_string(probe.device.compute_capability));
  benchmark::AddCustomContext("cuda_toolkit", version(CUDART_VERSION));
  benchmark::AddCustomContext("cuda_driver", version(probe.driver_version));
  benchmark::AddCustomContext("sm_count", std::to_string(probe.device.sm_count));
  benchmark::AddCustomContext("memory_bytes", std::to_string(probe.device.memory_bytes));
}

// A roofline needs them all, whichever one a workload runs into.
void describe_ceilings(WorkerProcess& worker) {
  constexpr double patience_seconds = 60;
  for (const auto& [key, ceiling] :
       {std::pair("copy_ceiling", Ceiling::copy), std::pair("fp32_ceiling", Ceiling::fp32),
        std::pair("fp64_ceiling", Ceiling::fp64)}) {
    const Reply reply =
        worker.ask({.action = Action::ceiling, .ceiling = ceiling}, patience_seconds);
    if (reply.value > 0) benchmark::AddCustomContext(key, fmt::format("{:.0f}", reply.value));
  }
}

class Session {
 public:
  Session(const Request& request, Trials& trials, const std::vector<Workload>& workloads)
      : request_(request),
        trials_(trials),
        workloads_(workloads),
        worker_(request, request.settings.modules, trials),
        outcomes_(request.settings.modules.size()) {
    for (const Module& module : request.settings.modules) {
      contestants_.push_back({module, &worker_, contestants_.size()});
    }
    describe_run(request, worker_.probe());
    describe_ceilings(worker_);
  }

  void report(benchmark::State& state, const Workload& workload, std::size_t module,
              std::size_t repetition) {
    const Outcome& outcome = contest(workload)[module];
    state.SetLabel(label_of(trials_.problem(), workload.test_case));
    if (!outcome.passed()) {
      const auto& reason =
          outcome.findings.empty() ? outcome.unchecked : outcome.findings[0].message;
      state.SkipWithError(reason.c_str());
      return;
    }
    // Slow code has fewer samples than there are repetitions; each is then reported equally often.
    const double seconds = outcome.seconds[repetition % samples * outcome.seconds.size() / samples];
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(seconds);

    constexpr auto rate = benchmark::Counter::kIsIterationInvariantRate;
    state.counters["bytes_per_second"] = {workload.bytes, rate};
    state.counters["flops_per_second"] = {workload.flops, rate};
    state.counters["items_per_second"] = {workload.items, rate};
    state.counters["compute_bound"] = outcome.metrics.contains(Metric::flops_per_second) ? 1 : 0;
    state.counters["upload_bound"] = workload.ceiling == Ceiling::upload ? 1 : 0;
    for (const Metric metric :
         {Metric::spread, Metric::ceiling, Metric::share_of_ceiling, Metric::share_of_peer}) {
      if (outcome.metrics.contains(metric)) {
        state.counters[std::string(name_of(metric))] = outcome.metrics.at(metric);
      }
    }
    state.counters["efficiency"] = efficiency(workload, module);
    // The variation of a counter that is always 0 is NaN, which would be written into the JSON.
    std::erase_if(state.counters, [](const auto& counter) { return counter.second.value == 0; });
  }

  std::vector<Outcome> outcomes() && { return std::move(outcomes_); }

 private:
  // 0 unless the parts had a GPU each, and the lab also times the same work in one part.
  double efficiency(const Workload& workload, std::size_t module) {
    const Problem& problem = trials_.problem();
    const auto baseline =
        scaling_baseline(problem, workload.test_case, worker_.probe().device_count);
    const auto whole = std::ranges::find_if(workloads_, [&](const Workload& other) {
      return baseline && label_of(problem, other.test_case) == label_of(problem, *baseline);
    });
    if (whole == workloads_.end() || !contest(*whole)[module].passed()) return 0;
    return scaling_efficiency(contest(*whole)[module].metrics.at(Metric::seconds),
                              contest(workload)[module].metrics.at(Metric::seconds),
                              parts_of(problem, workload.test_case));
  }

  const std::vector<Outcome>& contest(const Workload& workload) {
    auto [entry, is_new] = contests_.try_emplace(&workload);
    auto& results = entry->second;
    if (!is_new) return results;
    try {
      results = hold_contest(request_, trials_, workload, contestants_, samples);
    } catch (const Unavailable& error) {
      results.assign(contestants_.size(), {.unchecked = error.what()});
    }
    trials_.forget(workload.test_case);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (outcomes_[i].findings.empty() && !results[i].passed()) outcomes_[i] = results[i];
    }
    return results;
  }

  const Request& request_;
  Trials& trials_;
  const std::vector<Workload>& workloads_;
  WorkerProcess worker_;
  std::vector<Contestant> contestants_;
  std::map<const Workload*, std::vector<Outcome>> contests_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<Outcome> run_benchmarks(int argc, char** argv, const Request& request, Trials& trials,
                                    const std::vector<Workload>& workloads) {
  benchmark::Initialize(&argc, argv);
  if (argc > 1) throw BadInput(fmt::format("Google Benchmark has no flag {}.", argv[1]));
  Session session(request, trials, workloads);
  const auto& modules = request.settings.modules;
  for (const Workload& workload : workloads) {
    for (std::size_t module = 0; module < modules.size(); ++module) {
      const std::string name = request.lab + '/' + modules[module].name +
                               arguments_text(trials.problem(), workload.test_case);
      const auto report = [&, module,
                           next = std::make_shared<std::size_t>(0)](benchmark::State& state) {
        session.report(state, workload, module, (*next)++);
      };
      benchmark::RegisterBenchmark(name.c_str(), report)
          ->UseManualTime()
          ->Iterations(1)
          ->Repetitions(samples)
          ->ReportAggregatesOnly()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) throw BadInput("No benchmark of " + request.lab + " matches the filter.");
  return std::move(session).outcomes();
}

}  // namespace warpcamp::harness

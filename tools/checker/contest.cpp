#include "checker/tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <memory>
#include <numeric>

#include <warpcamp/timing.hpp>

#include "checker/faults.hpp"
#include "checker/judge.hpp"
#include "common/machine.hpp"
#include "common/text.hpp"
#include "protocol/peers.hpp"

namespace warpcamp::harness {
namespace {

constexpr std::size_t warm_ups = 2;
constexpr double seconds_each = 0.5;  // slow code gets fewer samples, rather than more of our time

Case timed_case(const Workload& workload) {
  Case test_case = workload.test_case;
  test_case.scale = Scale::large;
  return test_case;
}

void stage(const std::vector<Contestant>& contestants, const Trial& trial, double seconds) {
  std::vector<WorkerProcess*> workers;
  for (const auto& contestant : contestants) {
    if (std::ranges::count(workers, contestant.worker) == 0) workers.push_back(contestant.worker);
  }
  run_jobs(workers.size(), workers.size(), [&](std::size_t i) {
    const auto faults = find_faults(workers[i]->ask(Action::stage, trial, seconds));
    if (!faults.empty()) throw Unavailable(faults.front().message);
  });
}

Metrics figures_for(const Workload& workload, const Timing& timing, double ceiling) {
  const bool computes = workload.ceiling != Ceiling::copy && workload.ceiling != Ceiling::upload;
  const double rate = timing.per_second(computes ? workload.flops : workload.bytes);
  Metrics figures = {{Metric::seconds, timing.median},
                     {Metric::spread, timing.spread},
                     {computes ? Metric::flops_per_second : Metric::bytes_per_second, rate}};
  if (workload.items > 0) figures[Metric::items_per_second] = timing.per_second(workload.items);
  if (ceiling > 0)
    figures.insert({{Metric::ceiling, ceiling}, {Metric::share_of_ceiling, rate / ceiling}});
  return figures;
}

}  // namespace

// The clocks that a GPU reports are no maximum, and a ceiling is measured low if the GPU is busy,
// so each rate is the higher of the two. Reads alone outrun a copy, and tensor cores can stand in
// for fp32 arithmetic, hence the margins. Data that was written may still be in L2 at the end.
double least_seconds(const Workload& workload, const Device& device, double copy_ceiling,
                     double own_ceiling) {
  const double through_memory = workload.bytes - static_cast<double>(device.l2_bytes);
  const double moving =
      through_memory / (1.25 * std::max(device.peak_bytes_per_second, copy_ceiling));
  if (workload.ceiling != Ceiling::fp32) return moving;
  return std::max(moving, workload.flops / (2 * std::max(device.peak_fp32_flops, own_ceiling)));
}

// The factor leaves room for poisoning more scratch than the peers ask for. The overhead is
// negative where an older driver has cut a long head start short.
double credible_seconds(double reported, double outside, double overhead) {
  const double noise = 50e-6 + 0.5 * std::max(overhead, 0.0);
  return outside - overhead - noise > 2 * reported ? outside - overhead : reported;
}

std::vector<Outcome> hold_contest(const Request& request, Trials& trials, const Workload& workload,
                                  const std::vector<Contestant>& contestants, std::size_t samples) {
  const Case test_case = timed_case(workload);
  const double limit = time_limit(request, test_case);
  WorkerProcess& trusted = *contestants.back().worker;
  if (!trials.fits(test_case, trusted.probe().free_bytes, contestants.size() + 2)) {
    throw Unavailable("No room for " + label_of(trials.problem(), test_case) + '.');
  }
  // Making the data and measuring the ceiling use different processors, and neither is quick.
  auto made = std::async(std::launch::async, [&] { return &trials.get(test_case, 0); });
  const auto measure = [&](Ceiling which) {
    return trusted.ask({.action = Action::ceiling, .ceiling = which}, limit).value;
  };
  const double ceiling = measure(workload.ceiling);
  const double copy_ceiling = workload.ceiling == Ceiling::copy ? ceiling : measure(Ceiling::copy);
  const double least = least_seconds(workload, trusted.probe().device, copy_ceiling, ceiling);
  const Trial& trial = *made.get();
  stage(contestants, trial, limit);

  const auto gpus =
      static_cast<double>(std::min<std::size_t>(trial.parts, trusted.probe().device_count));
  std::vector<Outcome> outcomes(contestants.size());
  std::vector<double> least_outside(contestants.size(), limit);
  double overhead = limit;
  for (std::size_t round = 0; round < warm_ups + samples; ++round) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      auto& seconds = outcomes[i].seconds;
      const bool spent =
          round > warm_ups && std::reduce(seconds.begin(), seconds.end()) > seconds_each;
      if (spent || !outcomes[i].passed()) continue;
      const Order order{.action = Action::sample, .module = contestants[i].index};
      const auto start = std::chrono::steady_clock::now();
      const Reply reply = contestants[i].worker->ask(order, limit);
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      // As if all had the same head start.
      const double outside =
          elapsed.count() - (contestants[i].module.head_start() - usual_head_start);
      least_outside[i] = std::min(least_outside[i], outside);
      if (contestants[i].worker == &trusted) overhead = std::min(overhead, outside - reply.value);
      outcomes[i].findings = find_faults(reply);
      if (round >= warm_ups) seconds.push_back(reply.value);
    }
  }

  for (std::size_t i = 0; i < contestants.size(); ++i) {
    Outcome& outcome = outcomes[i];
    const auto& [module, worker, index] = contestants[i];
    if (outcome.passed()) {
      Reply reply = worker->ask({.action = Action::fastest, .module = index}, limit);
      reply.launched_kernel = true;  // in an earlier order
      outcome.findings = judge(trials.problem(), trial, reply, *worker, outcome.results);
    }
    if (outcome.passed()) {
      const double reported = std::ranges::min(outcome.seconds);
      if (const double credible = credible_seconds(reported, least_outside[i], overhead);
          worker != &trusted && credible > reported) {
        outcome.seconds = {credible};
        outcome.warnings.push_back(
            {.kind = Kind::skipped,
             .message = fmt::format(
                 "The code's process reports {}, and a clock outside it {}, which is what counts.",
                 duration_text(reported), duration_text(credible))});
      }
      const Timing timing = summarize(outcome.seconds);
      if (timing.fastest > 0 && gpus * timing.fastest >= least) {
        outcome.metrics = figures_for(workload, timing, gpus * ceiling);
        continue;
      }
      outcome.findings.push_back(
          {.kind = Kind::impossible_time,
           .message = fmt::format("A call took {}, which is well past what this GPU can do.",
                                  duration_text(timing.fastest)),
           .advice = "Is an answer kept from an earlier call? Every call has to do all the work."});
    }
    outcome.seconds.clear();
    for (Finding& finding : outcome.findings) finding.test_case = trial.label + ", while timed";
  }

  double peer_seconds = HUGE_VAL;
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    if (names_peer(contestants[i].module.name) && outcomes[i].passed())
      peer_seconds = std::min(peer_seconds, outcomes[i].metrics.at(Metric::seconds));
  }
  for (Outcome& outcome : outcomes) {
    if (outcome.passed() && peer_seconds != HUGE_VAL)
      outcome.metrics[Metric::share_of_peer] = peer_seconds / outcome.metrics.at(Metric::seconds);
  }
  return outcomes;
}

std::vector<Outcome> time_for_goals(const Request& request, Trials& trials,
                                    const Workload& workload) {
  constexpr std::size_t samples = 15;
  const auto& modules = request.settings.modules;
  const std::array<std::vector<Module>, 2> groups = {
      {{modules.front()}, {modules.begin() + 1, modules.end()}}};
  std::array<std::unique_ptr<WorkerProcess>, 2> workers;
  std::vector<Contestant> contestants;
  // A worker ends with the thread that started it, so both are started from this one.
  for (std::size_t group = 0; group < groups.size() && !groups[group].empty(); ++group) {
    workers[group] = std::make_unique<WorkerProcess>(request, groups[group], trials);
    for (std::size_t i = 0; i < groups[group].size(); ++i) {
      contestants.push_back({groups[group][i], workers[group].get(), i});
    }
  }
  return hold_contest(request, trials, workload, contestants, samples);
}

Outcome call_once(const Request& request, Trials& trials, const Workload& workload) {
  const Case test_case = timed_case(workload);
  WorkerProcess worker(request, request.settings.modules, trials);
  if (!trials.fits(test_case, worker.probe().free_bytes)) {
    throw Unavailable("No room for " + label_of(trials.problem(), test_case) + '.');
  }
  const Trial& trial = trials.get(test_case, 0);
  const Reply reply = worker.ask(Action::call, trial, time_limit(request, test_case));
  Outcome outcome;
  outcome.findings = judge(trials.problem(), trial, reply, worker, outcome.results);
  for (Finding& finding : outcome.findings) finding.test_case = trial.label;
  outcome.printed = worker.finish();
  label_printed(outcome);
  return outcome;
}

Outcome estimate_once(const Request& request, Trials& trials, const Workload& workload) {
  constexpr double most_seconds = 15;
  const Case test_case = timed_case(workload);
  WorkerProcess worker(request, request.settings.modules, trials);
  if (!trials.fits(test_case, available_memory())) {
    throw Unavailable("This machine has too little free memory for " +
                      label_of(trials.problem(), test_case) + '.');
  }
  const Reply reply = worker.ask(Action::call, trials.get(test_case, 0, Scrutiny::sample),
                                 most_seconds * request.slowdown);
  if (!reply.fatal.empty() && reply.fatal.front().kind == Kind::timeout)
    throw Unavailable(
        "It makes too many calls, or its host code takes too long, to be followed here.");
  if (const auto faults = find_faults(reply); !faults.empty())
    throw Unavailable(faults.front().message);
  return {.estimate = reply.estimate};
}

}  // namespace warpcamp::harness

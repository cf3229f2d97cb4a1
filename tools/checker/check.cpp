#include "checker/tasks.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <numeric>

#include "checker/faults.hpp"
#include "checker/judge.hpp"
#include "checker/narrator.hpp"
#include "checker/plan.hpp"
#include "checker/worker_process.hpp"
#include "common/machine.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

std::optional<Finding> stayed_on_host(const Reply& reply, bool may_time) {
  // Preparing a call takes the host microseconds. A large case's own loop takes it seconds.
  constexpr double most_host_seconds = 0.25;
  if (!reply.launched_kernel) {
    return Finding{.kind = Kind::no_kernel,
                   .message = "The answer is right, but every loop stayed on the host.",
                   .advice =
                       "A directive that the compiler does not know is ignored. Does the loop "
                       "have `acc parallel` or `omp target`, and no `if` that is false?"};
  }
  if (!may_time || reply.value <= most_host_seconds) return {};
  return Finding{.kind = Kind::no_kernel,
                 .message =
                     "The answer is right, but the work stayed on the host, which computed "
                     "for " +
                     duration_text(reply.value) + " outside the offloaded loops.",
                 .advice = "Offload the loop that takes the time, and not only those around it."};
}

// Each input read once and each output written once. Scratch does not add to it.
double own_bytes(const Trial& trial) {
  double bytes = 0;
  for (std::size_t i = 0; i < trial.arguments.size(); ++i) {
    const Argument& argument = trial.arguments[i];
    if (argument.role == Role::input || argument.role == Role::in_out) bytes += argument.bytes();
    if (argument.is_result())
      bytes += used_size(output_of(trial, i, nullptr)) * argument.element_bytes;
  }
  return std::max(bytes, 1.0);
}

void tell_engine(const std::string& text) {
  static Channel engine{Descriptor(narration_descriptor)};
  engine.send(encode(Narration{text}));
}

bool has_hung(const CaseResult& result) {
  return std::ranges::any_of(result.findings, &Finding::is_too_slow);
}

class ModuleCheck {
 public:
  ModuleCheck(const Request& request, Trials& trials, const Module& module,
              std::shared_ptr<MemoryFile> results)
      : request_(request), trials_(trials), module_(module), results_(std::move(results)) {}

  Outcome run(const Plan& plan) {
    start_worker();
    outcome_.not_tried = plan.left_out;
    std::vector<CaseResult> results;
    bool any_failed = false;
    for (const auto& [test_case, scrutiny] : plan.cases) {
      if (any_failed && !request_.tries_every_case &&
          (!usable_ || test_case.scale >= Scale::medium))
        break;
      const std::string label = label_of(trials_.problem(), test_case);
      // Code that hangs once would most likely keep a whole class waiting at each case.
      if (any_failed && request_.tries_every_case && has_hung(results.back())) {
        outcome_.failed_cases.push_back(label);
        continue;
      }
      if (!usable_) start_worker();
      if (!test_case.note.empty())
        outcome_.warnings.push_back({.kind = Kind::skipped, .message = test_case.note});
      std::optional<std::vector<Finding>> findings = first_call(test_case, scrutiny);
      if (!findings) continue;
      CaseResult& result =
          results.emplace_back(CaseResult{&test_case, label, *findings, findings->empty()});
      if (result.first_call_passed && scrutiny == Scrutiny::everything)
        result.findings = second_call(test_case);
      any_failed |= !result.findings.empty();
      (result.findings.empty() ? outcome_.passed_cases : outcome_.failed_cases).push_back(label);
    }
    return conclude(results);
  }

 private:
  void start_worker() {
    if (worker_) outcome_.printed += worker_->finish();
    worker_.emplace(request_, std::vector{module_}, trials_, results_);
    usable_ = true;
  }

  // Nothing, if the call has said neither that the code is right nor that it is wrong.
  std::optional<std::vector<Finding>> first_call(const Case& test_case, Scrutiny scrutiny) {
    if (scrutiny == Scrutiny::launches) return try_launches(trials_.get(test_case, 0, scrutiny));
    const std::string label = label_of(trials_.problem(), test_case);
    if (!trials_.fits(test_case, worker_->probe().free_bytes)) {
      outcome_.not_tried.push_back({label, "There is no room for it."});
      return {};
    }
    std::vector<Finding> findings = judge_first_call(trials_.get(test_case, 0, scrutiny));
    if (scrutiny != Scrutiny::bounds || findings.empty()) return findings;
    const Finding& first = findings.front();
    if (!first.is_too_slow && first.kind != Kind::resource_limit) return findings;
    outcome_.not_tried.push_back(
        {label, "This code is too much work for the simulator at that size."});
    return {};
  }

  // With no kernel run, only what CUDA refuses counts: anything else may come from the lack of
  // data.
  std::optional<std::vector<Finding>> try_launches(const Trial& trial) {
    ask(trial);
    const std::vector<Finding> faults = find_faults(reply_);

    const bool was_refused = !faults.empty() && (faults.front().kind == Kind::launch_error ||
                                                 reply_.error.code == cudaErrorInvalidValue);
    return was_refused ? std::optional(faults) : std::nullopt;
  }

  std::vector<Finding> judge_first_call(const Trial& first) {
    const Case& test_case = first.test_case;
    auto findings = call(first);
    if (!findings.empty()) {
      if (findings.front().kind == Kind::wrong_value && varies(first)) {
        findings.front().suggests_race = true;
        findings.front().advice =
            "The same input gives another answer when run again, so threads race. Is an atomic "
            "missing, or a barrier between a write and the reads of it?";
      }
      return findings;
    }
    if (module_.offloads && test_case.scale > Scale::tiny) {
      const auto stayed = stayed_on_host(reply_, request_.sanitizer.empty());
      outcome_.results["on_gpu"] = stayed || request_.simulated ? 0 : 1;
      if (stayed) return {*stayed};
    }
    if (module_.kernel_required && test_case.scale > Scale::tiny && !reply_.launched_kernel) {
      return {{.kind = Kind::no_kernel,
               .message = "The answer is right, but no kernel was launched.",
               .advice = "The work has to be done on the GPU, in a kernel."}};
    }
    take_counts(first);
    return {};
  }

  void take_counts(const Trial& trial) {
    Metrics& metrics = outcome_.metrics;
    // Large tiles rightly leave a small case to one block, so a medium one may speak for them.
    const bool is_lopsided = metrics.contains(Metric::busiest_block_share) &&
                             (metrics[Metric::busiest_block_share] > 0.25 ||
                              metrics[Metric::busiest_thread_share] > 0.01);
    if (!trial.is_counted && !(is_lopsided && trial.scrutiny == Scrutiny::bounds)) return;
    Metrics counts = request_.recounts ? recount(request_, trials_, module_, trial) : Metrics{};
    counts.insert(reply_.metrics.begin(), reply_.metrics.end());
    if (trial.is_counted) {
      outcome_.counted_case = trial.label;
      metrics = counts;
      if (module_.offloads) metrics.merge(metrics_of_offloaded_code(module_));
      metrics[Metric::elements] = element_count(trial.test_case);
      if (metrics.contains(Metric::global_bytes))
        metrics[Metric::global_bytes_over_minimum] =
            metrics[Metric::global_bytes] / own_bytes(trial);
      outcome_.lines = reply_.lines;
    }
    for (const Metric share : {Metric::busiest_thread_share, Metric::busiest_block_share}) {
      if (counts.contains(share)) metrics[share] = std::min(metrics[share], counts[share]);
    }
  }

  std::vector<Finding> second_call(const Case& test_case) {
    if (test_case.scale == Scale::huge || test_case.content.has_value()) return {};
    auto findings = call(trials_.get(test_case, 1));
    // What a first call keeps may be a cache. What a second call keeps as well is a leak.
    if (findings.empty() && !reply_.leaks.empty()) findings.push_back(reply_.leaks.front());
    return findings;
  }

  void ask(const Trial& trial) {
    // A call that is repeated, to see whether its answer varies, is not told again.
    const bool is_first = outcome_.text.empty();
    Narrator narrator(trial, *results_, [&](const std::string& piece) {
      if (is_first) tell_engine(piece);
    });
    worker_->on_tick = [&] { narrator.look(); };
    reply_ = worker_->ask(Action::call, trial, time_limit(request_, trial.test_case));
    worker_->on_tick = nullptr;
    // On a GPU, the worker cannot see the launches of a library that is machine code.
    reply_.launched_kernel |= !request_.simulated && !module_.kernel_required && !module_.offloads;
    if (is_first) outcome_.text = narrator.finish();
    usable_ = can_continue(reply_);
  }

  std::vector<Finding> call(const Trial& trial) {
    ask(trial);
    for (const Finding& warning : reply_.warnings) {
      if (std::ranges::count(outcome_.warnings, warning.line, &Finding::line) == 0) {
        outcome_.warnings.push_back(warning);
      }
    }
    return judge(trials_.problem(), trial, reply_, *worker_, outcome_.results, &gallery_);
  }

  // Hardware shows a race only as an answer that changes. The simulator finds the race itself.
  bool varies(const Trial& trial) {
    if (request_.simulated || trial.test_case.scale == Scale::huge) return false;
    const auto views = worker_->results(trial);
    std::vector<std::vector<std::byte>> earlier(views.size());
    for (std::size_t i = 0; i < views.size(); ++i) {
      if (views[i].data() == nullptr) continue;
      earlier[i].assign(views[i].data(), views[i].data() + trial.slots[i].bytes);
    }
    // A race often ends the same way several times, and a small case is quick to repeat.
    const int repeats = trial.test_case.scale <= Scale::small ? 20 : 3;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      ask(trial);
      if (!find_faults(reply_).empty()) return false;
      for (std::size_t i = 0; i < views.size(); ++i) {
        if (earlier[i].empty()) continue;
        if (differs(output_of(trial, i, views[i].data()), earlier[i].data())) return true;
      }
    }
    return false;
  }

  Outcome conclude(const std::vector<CaseResult>& results) {
    outcome_.printed += worker_->finish();
    outcome_.findings = summarize_cases(results, !usable_);
    gallery_.save(request_, outcome_);
    if (!request_.sanitizer.empty()) read_sanitizer_report(outcome_);
    label_printed(outcome_);
    const auto unsupported =
        std::ranges::find(outcome_.findings, Kind::unsupported, &Finding::kind);
    if (unsupported != outcome_.findings.end() && outcome_.findings.size() == 1) {
      outcome_.unchecked = unsupported->message;
    }
    return std::move(outcome_);
  }

  const Request& request_;
  Trials& trials_;
  const Module& module_;
  std::shared_ptr<MemoryFile> results_;
  std::optional<WorkerProcess> worker_;
  bool usable_ = true;
  Reply reply_;
  Gallery gallery_;
  Outcome outcome_;
};

}  // namespace

double time_limit(const Request& request, const Case& test_case) {
  // The simulator ends endless kernels by counting instructions; this is for endless host code.
  constexpr double simulated_seconds = 30;
  constexpr std::array seconds_by_scale = {5.0, 5.0, 30.0, 30.0, 180.0, 30.0};
  constexpr double sanitizer_slowdown = 20;
  const double seconds = std::max({seconds_by_scale.at(static_cast<std::size_t>(test_case.scale)),
                                   test_case.seconds, request.simulated ? simulated_seconds : 0});
  return seconds * request.slowdown * (request.sanitizer.empty() ? 1 : sanitizer_slowdown);
}

std::vector<Outcome> check_modules(const Request& request, Trials& trials) {
  const Plan plan = plan_cases(request, trials.problem());
  const auto& modules = request.settings.modules;
  std::vector<Outcome> outcomes(modules.size());
  // Huge cases fit only one at a time. Their modules hand over one file for the results, because
  // getting gigabytes of fresh pages takes longer than all the rest.
  const bool take_turns = request.largest_scale == Scale::huge;
  const auto handed_over = std::make_shared<MemoryFile>();
  run_jobs(modules.size(), take_turns ? 1 : request.jobs, [&](std::size_t i) {
    const auto results = take_turns ? handed_over : std::make_shared<MemoryFile>();
    try {
      outcomes[i] = ModuleCheck(request, trials, modules[i], results).run(plan);
    } catch (const Unavailable& error) {
      outcomes[i].unchecked = error.what();
    }
  });
  return outcomes;
}

}  // namespace warpcamp::harness

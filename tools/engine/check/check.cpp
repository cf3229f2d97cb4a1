#include "engine/check/check.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <future>
#include <set>

#include "common/text.hpp"
#include "engine/build/compiler.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/estimate_pass.hpp"
#include "engine/check/verdict.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

// One file's way through its passes. Which of them run, and when, is the caller's to say.
struct FileCheck {
  const Runner& runner;
  Implementation own;
  Devices devices;
  Evidence evidence;

  Outcome outcome_of(Pass pass) const {
    if (devices.gpu) pass.limits_of = devices.gpu->device.compute_capability;
    return runner.run(pass, {own}).outcomes.front();
  }

  Report report() const {
    const Lab& lab = runner.lab;
    Report report{lab, own.source, runner.seed, devices, evidence.verdict(lab)};
    if (devices.any())
      report.parts = runner.parts(devices.gpu ? gpu_target(*devices.gpu) : simulator_target);
    const bool is_right = evidence.correctness().passed();
    report.goals = judge_goals(lab, is_right ? report.outcome.metrics : Metrics{});
    return report;
  }

  // A fault on hardware has no line. compute-sanitizer can find it, at the cost of a few seconds.
  void ask_sanitizer(Pass pass) {
    const Outcome so_far = evidence.correctness();
    if (so_far.findings.empty() || so_far.findings.front().line > 0) return;
    const bool in_memory = so_far.has(Kind::out_of_bounds) || so_far.has(Kind::misaligned);
    if (!in_memory && !so_far.findings.front().suggests_race) return;
    if (!find_toolkit_program("compute-sanitizer")) return;

    const Activity activity(runner.control, "Asking compute-sanitizer");
    pass.pictures.clear();
    if (!so_far.text.empty()) pass.input.clear();  // It has been told once.
    pass.sanitizer_tool = in_memory ? "memcheck" : "racecheck";
    pass.largest_scale = in_memory ? harness::Scale::large : harness::Scale::small;
    const Outcome outcome = outcome_of(pass);
    if (!outcome.unchecked.empty()) {
      evidence.add(pass, {.warnings = {{.kind = Kind::skipped, .message = outcome.unchecked}}});
    } else if (!outcome.findings.empty() && outcome.findings.front().line > 0) {
      evidence.add(pass, {.findings = {outcome.findings.front()}});
    }
  }

  Report timed_report(const fs::path& before = {}) const {
    const Lab& lab = runner.lab;
    std::vector<Implementation> entrants = {own};
    append(entrants, lab.yardsticks(before));
    if (const auto vendor = lab.vendor()) entrants.push_back(*vendor);
    const Pass pass{.target = gpu_target(*devices.gpu), .task = Task::goals};
    const Response response = runner.run(pass, entrants);
    if (response.nothing_to_time) return report();

    FileCheck timed = *this;
    timed.evidence.add(pass, response.outcomes.front());
    Report result = timed.report();
    result.workload = response.workload;
    for (std::size_t i = 0; i < entrants.size() && response.outcomes.front().passed(); ++i) {
      const Outcome& outcome = response.outcomes[i];
      if (outcome.passed()) {
        result.times.push_back({entrants[i].name, outcome.metrics});
      } else if (!outcome.unchecked.empty()) {
        result.outcome.warnings.push_back(
            {.kind = Kind::skipped,
             .message = entrants[i].name + " was not timed. " + outcome.unchecked});
      }
    }
    if (lab.step && result.times.size() > 1 && response.outcomes[1].passed() &&
        !entrants[1].may_use_libraries) {
      result.gain =
          result.times[1].figures.at(Metric::seconds) / result.times[0].figures.at(Metric::seconds);
    }
    return result;
  }
};

using RunningPasses = std::vector<std::pair<Pass, std::future<Outcome>>>;

// Takes each outcome as it comes. A failure is told at once if the rest keep the student waiting.
void collect(FileCheck& check, RunningPasses& running) {
  constexpr std::chrono::milliseconds tick(50);
  constexpr int patient_ticks = 6;
  std::vector<std::optional<Outcome>> outcomes(running.size());
  std::optional<Finding> first;
  for (int ticks = 0;
       std::ranges::count(outcomes, false, &std::optional<Outcome>::has_value) != 0;) {
    bool has_waited = false;
    for (std::size_t i = 0; i < running.size(); ++i) {
      if (outcomes[i] ||
          running[i].second.wait_for(std::exchange(has_waited, true) ? 0 * tick : tick) !=
              std::future_status::ready)
        continue;
      const Outcome& outcome = outcomes[i].emplace(running[i].second.get());
      const bool is_final = !check.devices.gpu || !outcome.has(Kind::compile_error);
      if (!first && is_final && outcome.unchecked.empty() && !outcome.findings.empty())
        first = outcome.findings.front();
    }
    if (!first || ++ticks != patient_ticks) continue;
    const std::string place =
        first->line > 0 ? fmt::format("{}:{}: ", first->file, first->line) : "";
    check.runner.control.on_event(
        {ProgressEvent::Type::forewarning,
         fmt::format("It fails, and the rest is still being checked. {}{}", place,
                     first->message)});
  }
  for (std::size_t i = 0; i < running.size(); ++i)
    check.evidence.add(running[i].first, *outcomes[i]);
}

void run_passes_at_once(FileCheck& check, const CheckSettings& settings) {
  const Runner& runner = check.runner;
  const Devices& devices = check.devices;
  RunningPasses running;
  const auto start = [&](const Pass& pass) {
    running.emplace_back(
        pass, std::async(std::launch::async, [&, pass] { return check.outcome_of(pass); }));
  };
  if (has_simulator()) runner.prepare(true);
  // The driver takes a while to answer, and the compiler need not wait for it.
  std::vector<std::future<Compiled>> early;
  auto chosen = std::async(std::launch::async, choose_devices, settings.device, runner.control);
  if (has_simulator() &&
      chosen.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    for (const Target& target : {simulator_debug_target, simulator_target})
      early.push_back(std::async(std::launch::async, [&, target] {
        return compile_module(runner.lab, check.own, target, runner.cache, runner.control);
      }));
  }
  check.devices = chosen.get().for_lab(runner.lab);
  if (devices.gpu) runner.prepare(false);
  if (!devices.any()) {
    build_lab(runner.lab, {}, runner.control);
    Outcome outcome =
        compile_module(runner.lab, check.own, {}, runner.cache, runner.control).outcome;
    if (outcome.passed())
      outcome.unchecked = "It compiles, but cannot be run. " + devices.why_none();
    return check.evidence.add({}, outcome);
  }

  const Activity activity(runner.control, "Checking " + display_path(check.own.source));
  if (devices.simulator) {
    Pass counting = counting_pass();
    if (!devices.gpu) {
      counting.input = settings.input;
      counting.input_settings = settings.input_settings;
      counting.pictures = settings.pictures;
    }
    start(safety_pass());
    start(counting);
  }
  if (devices.gpu) {
    start({.target = gpu_target(*devices.gpu),
           .largest_scale = settings.thorough ? harness::Scale::huge : harness::Scale::large,
           .input = settings.input,
           .input_settings = settings.input_settings,
           .pictures = settings.pictures});
  }
  collect(check, running);
  if (devices.gpu) check.ask_sanitizer(running.back().first);
  if (devices.simulator) add_estimated_goals(runner, check.own, check.evidence);
}

}  // namespace

Status Report::status() const {
  if (!outcome.unchecked.empty()) return Status::unchecked;
  return outcome.findings.empty() ? Status::passed : Status::failed;
}

const char* Report::verdict() const {
  return status() == Status::passed ? "pass" : status() == Status::failed ? "fail" : "unchecked";
}

bool Report::can_be_debugged() const {
  return status() == Status::failed && outcome.findings.front().can_be_traced &&
         devices.simulator && !lab.has_ranks();
}

Report check_file(const Runner& runner, const fs::path& file, const CheckSettings& settings,
                  const std::function<void(const Report&)>& on_correct) {
  read_source(file);  // A file that cannot be read is refused before anything is built for it.
  const auto vendor = runner.lab.vendor();
  FileCheck check{runner, {"yours", file, vendor && fs::equivalent(file, vendor->source)}};
  run_passes_at_once(check, settings);
  Report report = check.report();
  if (!report.outcome.passed() || !report.devices.gpu) return report;
  if (on_correct) on_correct(report);
  const Activity activity(runner.control, "Timing it beside the solution and the peer");
  return check.timed_report(settings.before);
}

Report check_submission(const Runner& runner, const fs::path& file, const Devices& available) {
  const Devices devices = available.for_lab(runner.lab);
  FileCheck check{runner, {"yours", file}, devices};
  std::vector<Pass> passes;
  if (devices.simulator) {
    passes = {safety_pass(), counting_pass()};
    passes.back().recounts = true;
  }
  if (devices.gpu) passes.push_back({gpu_target(*devices.gpu)});
  // Code that the simulator has found wrong is kept off the GPU, which others are waiting for.
  for (const Pass& pass : passes) {
    if (!check.evidence.is_wrong(!pass.target.simulated))
      check.evidence.add(pass, check.outcome_of(pass));
  }
  if (devices.simulator) add_estimated_goals(runner, check.own, check.evidence);
  if (Report report = check.report(); !report.outcome.passed() || !devices.gpu) return report;

  const auto timed_goals_missed = [](const Report& report) {
    return std::ranges::count_if(report.goals, [](const GoalResult& result) {
      return result.goal.is_timed() && result.met == false;
    });
  };
  Report first = check.timed_report();
  if (timed_goals_missed(first) == 0 || first.times.empty()) return first;
  // Points should not be lost to one disturbed timing.
  const Report second = check.timed_report();
  return timed_goals_missed(second) < timed_goals_missed(first) ? second : first;
}

double share_of_cases(const Runner& runner, const Report& report) {
  if (report.outcome.passed()) return 1;
  for (const Kind kind : {Kind::compile_error, Kind::no_kernel, Kind::forbidden_library,
                          Kind::goal_missed, Kind::impossible_time}) {
    if (report.outcome.has(kind)) return 0;
  }
  std::vector<Pass> passes = {safety_pass(), counting_pass()};
  if (!report.devices.simulator) passes = {{gpu_target(*report.devices.gpu)}};
  std::set<std::string> tried;
  std::set<std::string> failed;
  for (Pass& pass : passes) {
    pass.tries_every_case = true;
    const Outcome outcome = runner.run(pass, {{"yours", report.file}}).outcomes.front();
    if (outcome.has(Kind::no_kernel)) return 0;
    tried.insert(outcome.passed_cases.begin(), outcome.passed_cases.end());
    tried.insert(outcome.failed_cases.begin(), outcome.failed_cases.end());
    failed.insert(outcome.failed_cases.begin(), outcome.failed_cases.end());
  }
  // What only a GPU has found counts as one more case.
  const std::size_t wrong = std::max<std::size_t>(failed.size(), 1);
  return static_cast<double>(tried.size() - failed.size()) /
         static_cast<double>(tried.size() - failed.size() + wrong);
}

}  // namespace warpcamp

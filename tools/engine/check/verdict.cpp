#include "engine/check/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpcamp {
namespace {

// A line number is worth the most; after that, the evidence of more cases.
bool tells_more(const Finding& a, const Finding& b) {
  if ((a.line > 0) != (b.line > 0)) return a.line > 0;
  return a.line == 0 && a.failing_cases > b.failing_cases;
}

// Beside a GPU the simulator is a second opinion: what it cannot compile or run is no failure.
Outcome as_second_opinion(const Outcome& simulated, const Outcome& on_gpu) {
  const bool only_compiles_for_gpu =
      simulated.has(Kind::compile_error) && !on_gpu.has(Kind::compile_error);
  if (simulated.unchecked.empty() && !only_compiles_for_gpu) {
    Outcome opinion = simulated;
    opinion.not_tried.clear();  // The GPU's own list is the one that counts.
    return opinion;
  }
  const std::string& reason =
      only_compiles_for_gpu ? simulated.findings.front().message : simulated.unchecked;
  return {.warnings = {
              {.kind = Kind::skipped,
               .message = "The simulator could not look for races and stray reads. " + reason}}};
}

// Being slow is not being wrong: code that runs out of time has no share of any speed.
Outcome as_timing(Outcome timed) {
  timed.results.clear();
  if (!timed.has(Kind::timeout) && timed.unchecked.empty()) return timed;
  Outcome untimed{
      .warnings = {{.kind = Kind::skipped, .message = "It could not be timed. " + timed.reason()}}};
  if (timed.has(Kind::timeout))
    untimed.metrics = {{Metric::share_of_peer, 0}, {Metric::share_of_ceiling, 0}};
  return untimed;
}

// Code whose time cannot be estimated is still right.
Outcome as_estimate(const Outcome& estimated) {
  if (!estimated.passed()) {
    return {.warnings = {
                {.kind = Kind::skipped, .message = "It has no estimate. " + estimated.reason()}}};
  }
  Metrics metrics = {{Metric::estimated_microseconds, 1e6 * estimated.estimate.seconds}};
  for (const TimedPart& part : estimated.estimate.parts) {
    metrics[Metric::estimated_dram_bytes] += part.dram_bytes;
    metrics[Metric::estimated_copies] += part.is_kernel ? 0 : static_cast<double>(part.count);
  }
  return {.metrics = metrics};
}

}  // namespace

void Evidence::add(const Pass& pass, Outcome outcome) {
  if (pass.task == Task::goals) {
    outcome = as_timing(std::move(outcome));
  } else if (pass.task == Task::estimate) {
    outcome = as_estimate(outcome);
  } else {
    // Only the checker's own arithmetic may set a time, and not a figure that came from the worker.
    std::erase_if(outcome.metrics,
                  [](const auto& each) { return entry_of(each.first).use != Use::counted; });
  }
  auto& so_far = pass.target.simulated ? simulated_ : on_gpu_;
  so_far = merged({so_far.value_or(Outcome{}), outcome});
}

Outcome Evidence::correctness() const {
  if (simulated_ && on_gpu_) return merged({as_second_opinion(*simulated_, *on_gpu_), *on_gpu_});
  return on_gpu_.value_or(simulated_.value_or(Outcome{}));
}

bool Evidence::is_wrong(bool gpu_follows) const {
  const Outcome outcome = correctness();
  return !outcome.passed() && outcome.unchecked.empty() &&
         !(gpu_follows && outcome.has(Kind::compile_error));
}

Outcome Evidence::verdict(const Lab& lab) const {
  Outcome outcome = correctness();
  if (!outcome.passed()) return outcome;
  std::optional<std::string> unjudged;
  for (const GoalResult& result : judge_goals(lab, outcome.metrics)) {
    if (!result.goal.required || result.goal.is_timed()) continue;
    // Right answers alone would pass a step with the file that it starts from.
    if (!result.met && lab.step && !result.goal.is_standard) unjudged = result.goal.name;
    if (result.met != false) continue;
    outcome.findings.push_back(
        {.kind = Kind::goal_missed,
         .message =
             fmt::format("The answer is right, but this {}'s goal {} is missed: {} ({}).",
                         lab.noun(), result.goal.name, result.goal.says, measurement_text(result)),
         .advice = result.goal.advice});
  }
  if (outcome.passed() && unjudged) {
    outcome.unchecked = fmt::format(
        "The answer is right, but the simulator could not measure this step's goal {}.", *unjudged);
  }
  return outcome;
}

Outcome merged(const std::vector<Outcome>& outcomes) {
  Outcome all;
  for (const Outcome& outcome : outcomes) {
    for (const Finding& finding : outcome.findings) {
      const auto known = std::ranges::find(all.findings, finding.kind, &Finding::kind);
      if (known == all.findings.end()) {
        all.findings.push_back(finding);
      } else if (tells_more(finding, *known)) {
        *known = finding;
      }
    }
    for (const Finding& warning : outcome.warnings) {
      const auto is_same = [&](const Finding& known) {
        // A race is the same whichever of its two lines ran first.
        if (known.other_line > 0 && known.other_line == warning.line &&
            known.line == warning.other_line)
          return true;
        return known.line == warning.line && (known.line > 0 || known.message == warning.message);
      };
      if (std::ranges::none_of(all.warnings, is_same)) all.warnings.push_back(warning);
    }
    for (const std::string& label : outcome.passed_cases) {
      if (std::ranges::count(all.passed_cases, label) == 0) all.passed_cases.push_back(label);
    }
    for (const Untried& untried : outcome.not_tried) {
      if (std::ranges::count(all.not_tried, untried.what, &Untried::what) == 0)
        all.not_tried.push_back(untried);
    }
    if (all.unchecked.empty()) all.unchecked = outcome.unchecked;
    if (all.printed.empty()) all.printed = outcome.printed;
    if (all.text.empty()) all.text = outcome.text;
    if (!outcome.lines.empty())
      std::tie(all.lines, all.counted_case) = std::tie(outcome.lines, outcome.counted_case);
    for (const auto& [name, value] : outcome.metrics) all.metrics[name] = value;
    for (const auto& [name, value] : outcome.results) all.results[name] = value;
    for (const auto& [name, path] : outcome.pictures) all.pictures[name] = path;
  }
  std::erase_if(all.not_tried, [&](const Untried& each) {
    return std::ranges::count(all.passed_cases, each.what) > 0;
  });
  // A real fault is a verdict, whatever else could not be run.
  const auto is_fault = [](const Finding& finding) { return finding.kind != Kind::unsupported; };
  if (std::ranges::any_of(all.findings, is_fault)) {
    std::erase_if(all.findings, std::not_fn(is_fault));
    all.unchecked.clear();
  }
  std::ranges::stable_partition(all.findings,
                                [](const Finding& finding) { return finding.line > 0; });
  return all;
}

}  // namespace warpcamp

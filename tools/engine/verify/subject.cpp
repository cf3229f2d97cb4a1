#include "engine/verify/subject.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/languages/offloading.hpp"

namespace warpcamp {
namespace {

bool is_stepping_stone(const Lab& lab, const Implementation& rung) {
  const auto step = std::ranges::find(lab.steps, without_number(rung.name), &Step::name);
  return step != lab.steps.end() && step->is_stepping_stone;
}

// "coalesced 1, wanted at least 0.9", for each of a step's own goals.
std::string margins(const Lab& lab, const Outcome& outcome) {
  std::string text;
  for (const GoalResult& result : judge_goals(lab, outcome.metrics)) {
    if (result.value && !result.goal.is_standard)
      text += fmt::format("; {} {}", result.goal.name, measurement_text(result));
  }
  return text;
}

// Times vary between GPUs and are for `bench` to show, but counts hold everywhere.
std::string goal_complaint(const Lab& lab, const Outcome& outcome) {
  for (const GoalResult& result : judge_goals(lab, outcome.metrics)) {
    if (result.goal.is_timed() || result.met == true) continue;
    if (result.met)
      return fmt::format("it misses the goal {}: {}", result.goal.name, measurement_text(result));
    return fmt::format("no counted case gives the metric of the goal {}", result.goal.name);
  }
  return {};
}

}  // namespace

// racecheck sees only shared memory. All that GCC's OpenMP keeps there is its runtime's own, such
// as a stack pointer that a warp's lanes rewrite in lockstep, which is reported as a race.
bool Subject::suits_racecheck(const Lab& lab) const {
  return compiler_for(lab, implementation) != Compiler::openmp;
}

VerifiedPart Subject::conclusion(const Lab& lab, bool simulated, bool sanitized) const {
  using Verdict = Expectation::Verdict;
  using enum VerifiedPart::Mark;
  const std::string name =
      fmt::format("{} ({})", implementation.name, simulated ? "simulator" : "GPU");
  const bool may_be_skipped =
      (part == Part::rung || part == Part::vendor || !lab.packages.empty()) &&
      outcome.findings.empty() && outcome.passed_cases.empty();
  if (expectation.verdict == Verdict::nothing || (may_be_skipped && !outcome.unchecked.empty())) {
    return {skipped, name,
            outcome.unchecked.empty() ? "cannot show on this device" : outcome.unchecked};
  }
  std::string complaint = expectation.complaint(lab, outcome);
  // Whether a rung may trade a goal for speed is each course's own to say. Ours may not.
  const bool has_goals =
      part == Part::solution || (part == Part::rung && lab.course == course_folder() &&
                                 !is_stepping_stone(lab, implementation));
  if (complaint.empty() && has_goals && simulated) complaint = goal_complaint(lab, outcome);
  if (!complaint.empty()) return {failed, name, complaint};

  std::string detail = outcome.passed()
                           ? "passes " + counted(std::ssize(outcome.passed_cases), "case")
                           : fmt::format("fails as {}", name_of(outcome.findings.front().kind));
  if (sanitized && is_ours()) {
    detail += suits_racecheck(lab) ? ", clean under memcheck and racecheck"
                                   : ", clean under memcheck; racecheck cannot judge OpenMP";
  }
  if (lab.step && part != Part::known_file) detail += margins(lab, outcome);
  if (expectation.verdict == Verdict::misses)
    detail += ", misses " + join(expectation.words, " or ");
  for (const Finding& warning : outcome.warnings) {
    if (warning.kind == Kind::skipped) detail += ". " + warning.message;
  }
  return {ok, name, detail};
}

std::vector<Subject> subjects_of(const Lab& lab, const VerifySettings& settings, bool simulated) {
  using Part = Subject::Part;
  using Verdict = Expectation::Verdict;
  if (lab.step) {
    std::vector<Subject> both = {
        {.implementation = lab.solution(),
         .part = Part::solution,
         .is_proven = settings.follows_its_lab},
        {.implementation = lab.starter(),
         .part = Part::rung_below,
         .expectation = {Verdict::fail, {std::string(name_of(Kind::goal_missed))}},
         .is_proven = true}};
    std::erase_if(both, [&](const Subject& each) { return each.is_proven && !simulated; });
    return both;
  }
  std::vector<Subject> all = {{lab.solution(), Part::solution},
                              {lab.starter(), Part::starter, {Verdict::fail}}};
  if (lab.way) return all;
  for (const Implementation& rung : lab.rungs()) all.push_back({rung, Part::rung});
  if (const auto vendor = lab.vendor()) all.push_back({*vendor, Part::vendor});
  return all;
}

}  // namespace warpcamp

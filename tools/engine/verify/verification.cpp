#include "engine/verify/verification.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/offloading.hpp"
#include "engine/check/verdict.hpp"
#include "engine/course/lab.hpp"
#include "engine/verify/known_files.hpp"

namespace warpcamp {
namespace {

using Verdict = Expectation::Verdict;

enum class Part { starter, solution, rung, vendor, known_file };

struct Subject {
  Implementation implementation;
  Part part;
  Expectation expectation;
  Evidence evidence;
  Outcome outcome;  ///< the verdict so far

  bool should_fail() const { return expectation.verdict == Verdict::fail; }
  bool is_ladder() const { return part != Part::starter && part != Part::known_file; }
};

class Verification {
 public:
  Verification(const Runner& runner, const PartListener& on_part)
      : runner_(runner), lab_(runner.lab), on_part_(on_part) {}

  Status status() const { return status_; }

  void on_simulator() {
    start("sim");
    run(safety_pass(), "looking for faults",
        [](const Subject& each) { return each.part != Part::vendor; });
    run(counting_pass(), "counting");
    compile_those_unsuited_to(simulator_target);
    conclude("simulator");
  }

  void on_gpu(const Probe& gpu, bool sanitize) {
    start("gpu");
    const Target target = gpu_target(gpu);
    run({target}, "checking");
    // Code that only misses a goal that the simulator counts is right as far as a GPU can tell.
    const bool requires_goal = std::ranges::any_of(lab_.goals, &Goal::required);
    for (Subject& subject : subjects_) {
      if (requires_goal && subject.part == Part::starter && subject.outcome.passed()) {
        subject.expectation.verdict = Verdict::nothing;
      }
    }
    // Timing is for one at a time: the module under test has a process to itself.
    for (const Subject& subject : subjects_) {
      if (subject.part != Part::known_file && subject.part != Part::solution) continue;
      run({.target = target, .task = Task::goals}, "timing",
          [&](const Subject& each) { return &each == &subject && each.outcome.passed(); });
    }
    run({target, harness::Scale::huge}, "trying huge cases", [](const Subject& each) {
      return each.outcome.passed() && (each.is_ladder() || each.should_fail());
    });
    if (sanitize) {
      const auto is_ours = [](const Subject& each) {
        return each.is_ladder() && each.part != Part::vendor;
      };
      run({.target = target, .sanitizer_tool = "memcheck"}, "memcheck", is_ours);
      run({.target = target, .largest_scale = harness::Scale::small, .sanitizer_tool = "racecheck"},
          "racecheck", [&](const Subject& each) { return is_ours(each) && suits_racecheck(each); });
    }
    compile_those_unsuited_to(target);
    conclude("GPU", sanitize);
  }

 private:
  // racecheck sees only shared memory. All that GCC's OpenMP keeps there is its runtime's own, such
  // as a stack pointer that a warp's lanes rewrite in lockstep, which is reported as a race.
  bool suits_racecheck(const Subject& subject) const {
    return compiler_for(lab_, subject.implementation) != Compiler::openmp;
  }

  void start(const std::string& device) {
    runner_.prepare(device == "sim");
    subjects_ = {{lab_.solution(), Part::solution}};
    subjects_.push_back({lab_.starter(), Part::starter, {Verdict::fail}});
    for (const Implementation& rung : lab_.rungs()) subjects_.push_back({rung, Part::rung});
    if (const auto vendor = lab_.vendor()) subjects_.push_back({*vendor, Part::vendor});
    for (const fs::path& file : known_files(lab_)) {
      try {
        const fs::path source = known_source(file, lab_, runner_.cache);
        // By itself, as g++ 12 destroys a nested aggregate twice if a later member throws.
        const Expectation expectation = Expectation::read(source, device);
        subjects_.push_back({{file.stem(), source}, Part::known_file, expectation});
      } catch (const std::invalid_argument& error) {
        fail(display_path(file), error.what());
      }
    }
  }

  // `check` reports the findings of all passes, so a mistake that one has caught needs no other.
  bool is_settled(const Subject& subject) const {
    const Outcome so_far = subject.evidence.correctness();
    return subject.expectation.verdict == Verdict::nothing || !so_far.unchecked.empty() ||
           (subject.should_fail() && subject.expectation.complaint(lab_, so_far).empty());
  }

  void run(const Pass& pass, const char* what,
           const std::function<bool(const Subject&)>& wanted = {}) {
    std::vector<Subject*> chosen;
    std::vector<Implementation> implementations;
    for (Subject& subject : subjects_) {
      if (is_settled(subject) || (wanted && !wanted(subject))) continue;
      chosen.push_back(&subject);
      implementations.push_back(subject.implementation);
    }
    const Activity activity(runner_.control, fmt::format("{}: {}, {}", lab_.id, what,
                                                         counted(std::ssize(chosen), "file")));
    const auto outcomes = runner_.run(pass, implementations).outcomes;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      Evidence& evidence = chosen[i]->evidence;
      evidence.add(pass, outcomes[i]);
      // The goals are about a technique, which a library need not use.
      chosen[i]->outcome =
          chosen[i]->part == Part::vendor ? evidence.correctness() : evidence.verdict(lab_);
    }
  }

  // A rung for another GPU cannot run here, but it must not rot.
  void compile_those_unsuited_to(const Target& target) {
    const Activity activity(runner_.control, lab_.id + ": compiling for other GPUs");
    run_jobs(subjects_.size(), parallel_jobs(), [&](std::size_t i) {
      Subject& subject = subjects_[i];
      if (!subject.is_ladder()) return;
      const auto needed = needed_architecture(read_source(subject.implementation.source));
      if (!needed || needed->suits(target)) return;
      const Outcome compiled =
          compile_module(lab_, subject.implementation, {.capability = needed->capability},
                         runner_.cache, runner_.control)
              .outcome;
      if (compiled.findings.empty()) {
        subject.outcome.unchecked += compiled.passed() ? " It compiles." : ' ' + compiled.unchecked;
      } else {
        subject.outcome = compiled;
      }
    });
  }

  // Times vary between GPUs and are for `bench` to show, but counts hold everywhere.
  std::string goal_complaint(const Outcome& outcome, bool counted_here) const {
    for (const GoalResult& result : judge_goals(lab_, outcome.metrics)) {
      if (!counted_here || result.goal.is_timed() || result.met == true) continue;
      if (result.met)
        return fmt::format("it misses the goal {}: {}", result.goal.name, measurement_text(result));
      return fmt::format("no counted case gives the metric of the goal {}", result.goal.name);
    }
    return {};
  }

  void conclude(const std::string& device, bool sanitized = false) {
    for (const auto& [implementation, part, expectation, evidence, outcome] : subjects_) {
      const std::string name = fmt::format("{} ({})", implementation.name, device);
      const bool may_be_skipped = (part == Part::rung || part == Part::vendor) &&
                                  outcome.findings.empty() && outcome.passed_cases.empty();
      if (expectation.verdict == Verdict::nothing ||
          (may_be_skipped && !outcome.unchecked.empty())) {
        on_part_({VerifiedPart::Mark::skipped, name,
                  outcome.unchecked.empty() ? "cannot show on this device" : outcome.unchecked});
        continue;
      }
      std::string complaint = expectation.complaint(lab_, outcome);
      // Whether a rung may trade a goal for speed is each course's own to say. Ours may not.
      const bool has_goals =
          part == Part::solution || (part == Part::rung && lab_.course == course_folder());
      if (complaint.empty() && has_goals)
        complaint = goal_complaint(outcome, device == "simulator");
      if (!complaint.empty()) {
        fail(name, complaint, outcome.unchecked.empty() ? Status::failed : Status::unchecked);
        continue;
      }
      std::string detail = outcome.passed()
                               ? "passes " + counted(std::ssize(outcome.passed_cases), "case")
                               : fmt::format("fails as {}", name_of(outcome.findings.front().kind));
      if (sanitized && (part == Part::solution || part == Part::rung)) {
        detail += suits_racecheck({implementation, part})
                      ? ", clean under memcheck and racecheck"
                      : ", clean under memcheck; racecheck cannot judge OpenMP";
      }
      if (expectation.verdict == Verdict::misses)
        detail += ", misses " + join(expectation.words, " or ");
      for (const Finding& warning : outcome.warnings) {
        if (warning.kind == Kind::skipped) detail += ". " + warning.message;
      }
      on_part_({VerifiedPart::Mark::ok, name, detail});
    }
  }

  void fail(const std::string& name, const std::string& complaint, Status status = Status::failed) {
    status_ = combined(status_, status);
    on_part_({VerifiedPart::Mark::failed, name, complaint});
  }

  const Runner& runner_;
  const Lab& lab_;
  const PartListener& on_part_;
  std::vector<Subject> subjects_;
  Status status_ = Status::passed;
};

}  // namespace

Status verify_code(const Runner& runner, const Devices& devices, bool sanitize,
                   const PartListener& on_part) {
  Verification verification(runner, on_part);
  if (devices.simulator) verification.on_simulator();
  if (devices.gpu) verification.on_gpu(*devices.gpu, sanitize);
  return verification.status();
}

}  // namespace warpcamp

#include "engine/verify/verification.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/offloading.hpp"
#include "engine/check/estimate_pass.hpp"
#include "engine/check/verdict.hpp"
#include "engine/course/lab.hpp"
#include "engine/verify/known_files.hpp"

namespace warpcamp {
namespace {

using Verdict = Expectation::Verdict;

enum class Part { starter, solution, rung, vendor, known_file, rung_below };

struct Subject {
  Implementation implementation;
  Part part;
  Expectation expectation;
  Evidence evidence;
  Outcome outcome;  ///< the verdict so far
  bool is_proven =
      false;  ///< right, by its lab's verification: only a step's goals are in question

  bool should_fail() const { return expectation.verdict == Verdict::fail; }
  bool is_ladder() const {
    return part == Part::solution || part == Part::rung || part == Part::vendor;
  }
};

class Verification {
 public:
  Verification(const Runner& runner, const VerifySettings& settings, const PartListener& on_part)
      : runner_(runner), lab_(runner.lab), settings_(settings), on_part_(on_part) {}

  Status status() const { return status_; }

  void on_simulator() {
    start("sim");
    run(safety_pass(), "looking for faults",
        [](const Subject& each) { return each.part != Part::vendor && !each.is_proven; });
    Pass counting = counting_pass();
    run(counting, "counting", std::not_fn(&Subject::is_proven));
    counting.only_counted = true;
    run(counting, "counting", &Subject::is_proven);
    run_jobs(subjects_.size(), parallel_jobs(), [&](std::size_t i) {
      Subject& subject = subjects_[i];
      if (subject.part == Part::vendor || is_settled(subject)) return;
      add_estimated_goals(runner_, subject.implementation, subject.evidence);
      subject.outcome = subject.evidence.verdict(lab_);
    });
    compile_those_unsuited_to(simulator_target);
    conclude("simulator");
  }

  void on_gpu(const Probe& gpu) {
    start("gpu");
    const Target target = gpu_target(gpu);
    if (lab_.step) time_gain(target);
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
      if (subject.part != Part::known_file && (subject.part != Part::solution || lab_.step))
        continue;
      run({.target = target, .task = Task::goals}, "timing",
          [&](const Subject& each) { return &each == &subject && each.outcome.passed(); });
    }
    run({target, harness::Scale::huge}, "trying huge cases", [](const Subject& each) {
      return each.outcome.passed() && (each.is_ladder() || each.should_fail());
    });
    if (settings_.sanitize) {
      const auto is_ours = [](const Subject& each) {
        return each.is_ladder() && each.part != Part::vendor;
      };
      run({.target = target, .sanitizer_tool = "memcheck"}, "memcheck", is_ours);
      run({.target = target, .largest_scale = harness::Scale::small, .sanitizer_tool = "racecheck"},
          "racecheck", [&](const Subject& each) { return is_ours(each) && suits_racecheck(each); });
    }
    compile_those_unsuited_to(target);
    conclude("GPU", settings_.sanitize);
  }

 private:
  // racecheck sees only shared memory. All that GCC's OpenMP keeps there is its runtime's own, such
  // as a stack pointer that a warp's lanes rewrite in lockstep, which is reported as a race.
  bool suits_racecheck(const Subject& subject) const {
    return compiler_for(lab_, subject.implementation) != Compiler::openmp;
  }

  // Both outputs are checked too. How large a gain is depends on the GPU, so it is only shown.
  void time_gain(const Target& target) {
    const std::string name = "gain (GPU)";
    const Response response =
        runner_.run({.target = target, .task = Task::goals}, {lab_.solution(), lab_.starter()});
    if (response.nothing_to_time) return;
    for (const Outcome& outcome : response.outcomes) {
      if (!outcome.passed()) return fail(name, Expectation{}.complaint(lab_, outcome));
    }
    const double after = response.outcomes[0].metrics.at(Metric::seconds);
    const double before = response.outcomes[1].metrics.at(Metric::seconds);
    on_part_({VerifiedPart::Mark::ok, name,
              fmt::format("{:.2f}x, from {} to {} at {}", before / after, duration_text(before),
                          duration_text(after), response.workload)});
  }

  std::vector<Subject> own_files(bool simulated) const {
    if (lab_.step) {
      std::vector<Subject> both = {
          {.implementation = lab_.solution(),
           .part = Part::solution,
           .is_proven = settings_.follows_its_lab},
          {.implementation = lab_.starter(),
           .part = Part::rung_below,
           .expectation = {Verdict::fail, {std::string(name_of(Kind::goal_missed))}},
           .is_proven = true}};
      std::erase_if(both, [&](const Subject& each) { return each.is_proven && !simulated; });
      return both;
    }
    std::vector<Subject> all = {{lab_.solution(), Part::solution},
                                {lab_.starter(), Part::starter, {Verdict::fail}}};
    for (const Implementation& rung : lab_.rungs()) all.push_back({rung, Part::rung});
    if (const auto vendor = lab_.vendor()) all.push_back({*vendor, Part::vendor});
    return all;
  }

  void start(const std::string& device) {
    runner_.prepare(device == "sim");
    subjects_ = own_files(device == "sim");
    for (const fs::path& file : known_files(lab_)) {
      try {
        const fs::path source = known_source(file, lab_, runner_.cache);
        // A step is judged by the simulator, and a GPU hides most of its mistakes.
        if (lab_.step && device == "gpu" && !find_note(read_source(source), "expect on gpu"))
          continue;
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
    if (chosen.empty()) return;
    const Activity activity(runner_.control, fmt::format("{}: {}, {}", lab_.id, what,
                                                         counted(std::ssize(chosen), "file")));
    const auto outcomes = runner_.run(pass, implementations).outcomes;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      Evidence& evidence = chosen[i]->evidence;
      evidence.add(pass, outcomes[i]);
      // Goals are about a technique, which a library need not use, and a GPU cannot count.
      const bool has_goals =
          chosen[i]->part != Part::vendor && (pass.target.simulated || !lab_.step);
      chosen[i]->outcome = has_goals ? evidence.verdict(lab_) : evidence.correctness();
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

  bool is_stepping_stone(const Implementation& rung) const {
    const auto step = std::ranges::find(lab_.steps, without_number(rung.name), &Step::name);
    return step != lab_.steps.end() && step->is_stepping_stone;
  }

  // "coalesced 1, wanted at least 0.9", for each of a step's own goals.
  std::string margins(const Outcome& outcome) const {
    std::string text;
    for (const GoalResult& result : judge_goals(lab_, outcome.metrics)) {
      if (result.value && !result.goal.is_standard)
        text += fmt::format("; {} {}", result.goal.name, measurement_text(result));
    }
    return text;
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
    for (const auto& [implementation, part, expectation, evidence, outcome, is_proven] :
         subjects_) {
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
          part == Part::solution || (part == Part::rung && lab_.course == course_folder() &&
                                     !is_stepping_stone(implementation));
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
      if (lab_.step && part != Part::known_file) detail += margins(outcome);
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
  VerifySettings settings_;
  const PartListener& on_part_;
  std::vector<Subject> subjects_;
  Status status_ = Status::passed;
};

}  // namespace

Status verify_code(const Runner& runner, const Devices& devices, const VerifySettings& settings,
                   const PartListener& on_part) {
  Verification verification(runner, settings, on_part);
  if (devices.simulator) verification.on_simulator();
  if (const Devices suited = devices.for_lab(runner.lab); suited.gpu) {
    verification.on_gpu(*suited.gpu);
  } else if (suited.has_other_gpu) {
    on_part({VerifiedPart::Mark::skipped, "GPU", suited.no_gpu_reason});
  }
  return verification.status();
}

}  // namespace warpcamp

#include "engine/verify/verification.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/check/estimate_pass.hpp"
#include "engine/check/verdict.hpp"
#include "engine/course/lab.hpp"
#include "engine/verify/subject.hpp"

namespace warpcamp {
namespace {

using Verdict = Expectation::Verdict;
using Part = Subject::Part;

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
    conclude(true);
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
      run({.target = target, .sanitizer_tool = "memcheck"}, "memcheck", &Subject::is_ours);
      run({.target = target, .largest_scale = harness::Scale::small, .sanitizer_tool = "racecheck"},
          "racecheck",
          [&](const Subject& each) { return each.is_ours() && each.suits_racecheck(lab_); });
    }
    compile_those_unsuited_to(target);
    conclude(false);
  }

 private:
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

  void start(const std::string& device) {
    runner_.prepare(device == "sim");
    subjects_ = subjects_of(lab_, settings_, device == "sim");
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

  void conclude(bool simulated) {
    for (const Subject& subject : subjects_) {
      const VerifiedPart part =
          subject.conclusion(lab_, simulated, settings_.sanitize && !simulated);
      if (part.mark == VerifiedPart::Mark::failed)
        status_ = combined(status_,
                           subject.outcome.unchecked.empty() ? Status::failed : Status::unchecked);
      on_part_(part);
    }
  }

  void fail(const std::string& name, const std::string& complaint) {
    status_ = combined(status_, Status::failed);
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

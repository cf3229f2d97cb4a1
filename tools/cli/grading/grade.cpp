#include "cli/grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/grading/gradebook.hpp"
#include "cli/grading/out_folder.hpp"
#include "cli/grading/result.hpp"
#include "cli/grading/sheets.hpp"
#include "cli/grading/slurm.hpp"
#include "cli/passes.hpp"
#include "cli/terminal.hpp"
#include "cli/workspace.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

bool should_use_gpu(const Options& options, const GradeOptions& grading) {
  if (options.device == DeviceChoice::simulator) return false;
  // This machine's GPUs say nothing about those of a cluster's nodes.
  if (grading.slurm) return options.device == DeviceChoice::gpu || asks_for_gpus(options.passed_on);
  const Devices devices = choose_devices(options.device);
  if (!devices.any()) throw Refusal(Status::unchecked, "Cannot grade here. " + devices.why_none());
  return devices.gpu.has_value();
}

Terms settle_terms(const OutFolder& out, const Lab& lab, const Options& options,
                   const GradeOptions& grading) {
  const auto earlier = out.terms();
  if (!earlier)
    return {lab.id, options.seed.value_or(fresh_seed()), should_use_gpu(options, grading)};
  const DeviceChoice other_device = earlier->on_gpu ? DeviceChoice::simulator : DeviceChoice::gpu;
  if (earlier->lab == lab.id && options.seed.value_or(earlier->seed) == earlier->seed &&
      options.device != other_device) {
    return *earlier;
  }
  throw Refusal(Status::bad_usage,
                fmt::format("{} is for {} with seed {} on {}, and everyone in it is graded alike. "
                            "For anything else, give --out a new folder.",
                            display_path(out.path()), earlier->lab, earlier->seed,
                            earlier->on_gpu ? "a GPU" : "the simulator"));
}

class Grading {
 public:
  Grading(const Options& options, const GradeOptions& grading, Lab lab, Class found)
      : lab_(std::move(lab)), class_(std::move(found)), out_(options.out) {
    terms_ = settle_terms(out_, lab_, options, grading);
    rubric_ = out_.rubric(lab_, grading.rubric);
    const Workspace workspace(options.workspace);
    batch_ = {.lab = lab_.id,
              .seed = terms_.seed,
              .on_gpu = terms_.on_gpu,
              .limits = grading.limits,
              .isolated = !grading.no_sandbox,
              .jobs = grading.jobs,
              .state = out_.state(),
              .cache = out_.state() / "modules",
              .secrets = {out_.path(), fs::absolute(grading.submissions),
                          fs::absolute(workspace.folder())}};
    if (!grading.gradebook.empty()) batch_.secrets.push_back(fs::absolute(grading.gradebook));
    out_.record(terms_);
    for (Submission& submission : class_.submissions) stage(submission);
  }

  const Batch& batch() const { return batch_; }

  Status publish(const std::optional<Gradebook>& gradebook) const {
    Grades grades{lab_.id, terms_.seed, terms_.on_gpu ? "gpu" : "sim", rubric_.total()};
    for (std::size_t i = 0; i < staged_.size(); ++i) grades.students.push_back(mark(i, grades));
    save_grades(out_.path(), grades);
    write_file(out_.path() / "grades.csv", grades_csv(grades));
    FilledGradebook filled;
    if (gradebook) {
      filled = gradebook->fill(class_.submissions, grades);
      write_file(out_.path() / "gradebook.csv", filled.text);
    }
    const std::string summary = grading_summary(grades, class_.notes, filled.notes);
    write_file(out_.path() / "summary.txt", summary);
    fmt::print(
        "{}\nThe scores are in {}, and the points that they come from in rubric.json beside it.\n",
        printable(summary), display_path(out_.path() / "grades.csv"));
    const bool all_scored = std::ranges::all_of(
        grades.students, [](const Grade& grade) { return grade.score.has_value(); });
    return all_scored ? Status::passed : Status::unchecked;
  }

 private:
  void stage(Submission& submission) {
    Staged& staged = staged_.emplace_back();
    if (submission.source.empty()) return;
    try {
      staged = stage_submission(submission, lab_, batch_);
    } catch (const Refusal& refusal) {
      // The file may have been unpacked, to a place that would mean nothing to a reader.
      std::string note = refusal.what();
      const std::string place = display_path(submission.source);
      if (note.starts_with(place)) note.replace(0, place.size(), "The file");
      submission.notes.push_back(note);
      return;
    }
    // What kept a file from getting a score may have passed, so that one is tried again.
    const auto result = load_result(batch_.result_of(staged.key));
    if (!result || !score_report(rubric_, report_of(*result, lab_, terms_.on_gpu))) {
      batch_.keys.push_back(staged.key);
    }
  }

  std::string twins_note(std::size_t index) const {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> twins;
    for (std::size_t i = 0; i < staged_.size() && !staged_[index].key.empty(); ++i) {
      if (i == index || staged_[i].digest != staged_[index].digest) continue;
      twins.push_back(class_.submissions[i].student);
    }
    if (twins.empty()) return {};
    return fmt::format("The same file came from {}.", twins.size() > most_named
                                                          ? counted(std::ssize(twins), "other")
                                                          : join(twins, " and "));
  }

  Grade mark(std::size_t index, const Grades& grades) const {
    const Submission& submission = class_.submissions[index];
    Grade grade{.student = submission.student,
                .id = submission.id,
                .verdict = "unchecked",
                .late = submission.late,
                .file = submission.file,
                .feedback = "feedback/" + submission.slug + ".txt",
                .notes = submission.notes};
    std::optional<Score> score;
    Result result;
    if (const std::string& key = staged_[index].key; !key.empty()) {
      result = load_result(batch_.result_of(key))
                   .value_or(Result{.unchecked =
                                        "Its task ended before it. Run the same command again."});
      score = score_report(rubric_, report_of(result, lab_, terms_.on_gpu));
      if (result.unchecked.empty()) grade.verdict = result.findings.empty() ? "pass" : "fail";
      if (!score) {
        grade.notes.push_back(result.unchecked.empty()
                                  ? "It is right, but a goal could not be measured."
                                  : result.unchecked);
      }
    }
    if (score) grade.score = score->points;
    grade.findings = result.findings;
    for (const auto& [name, met] : result.goals) {
      if (!met) grade.goals_missed.push_back(name);
    }
    write_file(out_.path() / grade.feedback, feedback_text(grades, grade, score, result.text));
    // This one names other students, so it is not in the feedback.
    if (auto note = twins_note(index); !note.empty()) grade.notes.push_back(note);
    return grade;
  }

  Lab lab_;
  Class class_;
  OutFolder out_;
  Terms terms_;
  Rubric rubric_;
  Batch batch_;
  std::vector<Staged> staged_;  ///< one for each submission; without a key if it has no source
};

void refuse_clashes(const Options& options, const GradeOptions& grading) {
  const fs::path out = options.out;
  std::error_code absent;
  if (fs::equivalent(out, grading.submissions, absent)) {
    throw Refusal(Status::bad_usage, "--out cannot be the folder of the submissions itself.");
  }
  for (const char* written : {"gradebook.csv", "grades.csv"}) {
    if (!fs::equivalent(out / written, grading.gradebook, absent)) continue;
    throw Refusal(Status::bad_usage,
                  "Grading would overwrite " + grading.gradebook + ". Move it first.");
  }
  if (!grading.slurm && !options.passed_on.empty()) {
    throw Refusal(Status::bad_usage, "What follows -- is for sbatch, and needs --slurm.");
  }
}

}  // namespace

Status grade_command(const Options& options, const GradeOptions& grading) {
  // All that the instructor gave is read first, so that a mistake in it shows at once.
  const Lab lab = find_lab(options.lab);
  refuse_clashes(options, grading);
  if (!grading.rubric.empty()) load_rubric(grading.rubric, lab);
  std::optional<Gradebook> gradebook;
  if (!grading.gradebook.empty()) gradebook.emplace(grading.gradebook, lab.id, grading.column);
  const Grading run = [&] {
    const TemporaryFolder unpacked;
    return Grading(options, grading, lab,
                   find_submissions(grading.submissions, lab, unpacked.path(), options.out));
  }();

  if (!run.batch().keys.empty()) {
    prepare_batch(run.batch());
    if (grading.slurm) {
      run_on_slurm(run.batch(), grading.tasks, options.passed_on);
    } else {
      run_batch(run.batch());
    }
  }
  return run.publish(gradebook);
}

}  // namespace warpcamp::cli

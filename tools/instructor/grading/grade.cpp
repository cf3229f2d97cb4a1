#include "instructor/grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/check/passes.hpp"
#include "instructor/grading/batch.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/out_folder.hpp"
#include "instructor/grading/result.hpp"
#include "instructor/grading/sheets.hpp"

namespace warpcamp {
namespace {

bool should_use_gpu(const GradeOptions& options, const Control& control) {
  if (options.device == DeviceChoice::simulator) return false;
  // This machine's GPUs say nothing about those of a cluster's nodes.
  if (options.slurm)
    return options.device == DeviceChoice::gpu || asks_for_gpus(options.sbatch_flags);
  const Devices devices = choose_devices(options.device, control);
  if (!devices.any()) throw inability("Cannot grade here. " + devices.why_none());
  return devices.gpu.has_value();
}

Terms settle_terms(const OutFolder& out, const Lab& lab, const GradeOptions& options,
                   const Control& control) {
  const auto earlier = out.terms();
  if (!earlier)
    return {lab.id, options.seed.value_or(fresh_seed()), should_use_gpu(options, control)};
  const DeviceChoice other_device = earlier->on_gpu ? DeviceChoice::simulator : DeviceChoice::gpu;
  if (earlier->lab == lab.id && options.seed.value_or(earlier->seed) == earlier->seed &&
      options.device != other_device) {
    return *earlier;
  }
  throw misuse(
      "{} is for {} with seed {} on {}, and everyone in it is graded alike. "
      "For anything else, give --out a new folder.",
      display_path(out.path()), earlier->lab, earlier->seed,
      earlier->on_gpu ? "a GPU" : "the simulator");
}

class Grading {
 public:
  Grading(const Course& course, const GradeOptions& options, const Control& control, Lab lab,
          Class found)
      : lab_(std::move(lab)), class_(std::move(found)), out_(options.out) {
    terms_ = settle_terms(out_, lab_, options, control);
    rubric_ = out_.rubric(lab_, options.rubric);
    batch_ = {.lab = lab_.id,
              .course = course.further(),
              .course_cache = course.cache(),
              .seed = terms_.seed,
              .on_gpu = terms_.on_gpu,
              .limits = options.limits,
              .isolated = !options.no_sandbox,
              .jobs = options.jobs,
              .state = out_.state(),
              .cache = out_.state() / "modules",
              .secrets = {out_.path(), fs::absolute(options.submissions),
                          fs::absolute(options.workspace)}};
    if (!options.gradebook.empty()) batch_.secrets.push_back(fs::absolute(options.gradebook));
    out_.record(terms_);
    for (Submission& submission : class_.submissions) stage(submission);
    adopt_results(batch_, staged_);
    for (const Staged& staged : staged_) {
      // What kept a file from getting a score may have passed, so that one is tried again.
      const auto result = load_result(batch_.result_of(staged.key));
      const bool is_done = result && score_report(rubric_, report_of(*result, lab_, terms_.on_gpu));
      if (!staged.key.empty() && !is_done) batch_.keys.push_back(staged.key);
    }
  }

  const Batch& batch() const { return batch_; }

  GradedClass publish(const std::optional<Gradebook>& gradebook) const {
    Grades grades{lab_.id, terms_.seed, terms_.on_gpu ? "gpu" : "sim", rubric_.total()};
    for (std::size_t i = 0; i < staged_.size(); ++i) grades.students.push_back(mark(i, grades));
    remove_renamed_feedback(out_.path(), grades);
    save_grades(out_.path(), grades);
    write_file(out_.path() / "grades.csv", grades_csv(grades));
    FilledGradebook filled;
    if (gradebook) {
      filled = gradebook->fill(class_.submissions, grades);
      write_file(out_.path() / "gradebook.csv", filled.text);
    }
    const std::string summary = grading_summary(grades, class_.notes, filled.notes);
    write_file(out_.path() / "summary.txt", summary);
    const bool all_scored = std::ranges::all_of(
        grades.students, [](const Grade& grade) { return grade.score.has_value(); });
    return {all_scored ? Status::passed : Status::unchecked, summary, out_.path() / "grades.csv"};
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

void refuse_clashes(const GradeOptions& options) {
  const fs::path out = options.out;
  std::error_code absent;
  if (fs::equivalent(out, options.submissions, absent)) {
    throw misuse("--out cannot be the folder of the submissions itself.");
  }
  for (const char* written : {"gradebook.csv", "grades.csv"}) {
    if (!fs::equivalent(out / written, options.gradebook, absent)) continue;
    throw misuse("Grading would overwrite " + options.gradebook + ". Move it first.");
  }
  if (!options.slurm && !options.sbatch_flags.empty()) {
    throw misuse("What follows -- is for sbatch, and needs --slurm.");
  }
}

}  // namespace

GradedClass grade_class(const Course& course, const GradeOptions& options, const Control& control) {
  // All that the instructor gave is read first, so that a mistake in it shows at once.
  const Lab lab = course.find(options.lab);
  refuse_clashes(options);
  if (!options.rubric.empty()) load_rubric(options.rubric, lab);
  std::optional<Gradebook> gradebook;
  if (!options.gradebook.empty()) gradebook.emplace(options.gradebook, lab.id, options.column);
  const Grading run = [&] {
    const TemporaryFolder unpacked;
    return Grading(course, options, control, lab,
                   find_submissions(options.submissions, lab, unpacked.path(), options.out));
  }();

  if (!run.batch().keys.empty()) {
    prepare_batch(run.batch(), control);
    if (options.slurm) {
      run_on_slurm(run.batch(), options.tasks, options.sbatch_flags, control);
    } else {
      run_batch(run.batch(), control);
    }
  }
  return run.publish(gradebook);
}

}  // namespace warpcamp

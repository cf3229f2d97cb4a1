#include "instructor/grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/check/passes.hpp"
#include "engine/text/digest.hpp"
#include "instructor/grading/batch.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/marking.hpp"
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

Terms settle_terms(const OutFolder& out, const GradeOptions& options, const Control& control) {
  const std::string labs = join(options.labs, "+");
  const auto earlier = out.terms();
  if (!earlier)
    return {labs, options.seed.value_or(fresh_seed()), should_use_gpu(options, control),
            options.column};
  const DeviceChoice other_device = earlier->on_gpu ? DeviceChoice::simulator : DeviceChoice::gpu;
  if (earlier->lab == labs && options.seed.value_or(earlier->seed) == earlier->seed &&
      options.device != other_device) {
    return {labs, earlier->seed, earlier->on_gpu,
            options.gradebook.empty() ? earlier->column : options.column};
  }
  throw misuse(
      "{} is for {} with seed {} on {}, and everyone in it is graded alike. "
      "For anything else, give --out a new folder.",
      display_path(out.path()), earlier->lab, earlier->seed,
      earlier->on_gpu ? "a GPU" : "the simulator");
}

class Grading {
 public:
  Grading(const Course& course, const GradeOptions& options, const Control& control,
          const std::vector<Lab>& labs, Class found)
      : options_(options),
        out_(options.out),
        earlier_(out_.grades()),
        terms_(settle_terms(out_, options, control)),
        assignment_{labs, out_.policy(labs, options.rubric), terms_.seed, terms_.on_gpu},
        grades_{terms_.lab, terms_.seed, terms_.on_gpu ? "gpu" : "sim", assignment_.policy.total()},
        notes_(found.notes) {
    out_.record(terms_);
    // A regrade fills in the same export again, so that gradebook.csv is never out of date.
    out_.take(options.gradebook, out_.state() / "export.csv");
    if (fs::exists(out_.state() / "export.csv"))
      gradebook_.emplace(out_.state() / "export.csv", options.labs, terms_.column);
    keep_earlier_students(found, earlier_, out_.path());
    for (const Submission& submission : found.submissions) enrol(submission);
    read_overrides();
    for (std::size_t lab = 0; lab < labs.size(); ++lab) stage(course, lab, found.submissions);
  }

  const std::vector<Batch>& batches() const { return batches_; }

  GradedClass publish() {
    std::vector<std::string> feedback;
    for (std::size_t i = 0; Grade& grade : grades_.students) {
      std::vector<std::optional<Result>> results(batches_.size());
      for (std::size_t lab = 0; lab < batches_.size(); ++lab) results[lab] = result_for(lab, i);
      if (gradebook_) grade.listed_name = gradebook_->name_of(grade);
      const Circumstances circumstances{overrides_[i++],
                                        gradebook_ ? gradebook_->days_late(grade) : std::nullopt};
      feedback.push_back(mark(grade, results, circumstances, assignment_));
    }
    // These name other students, so they come after the feedback.
    for (std::size_t lab = 0; lab < batches_.size(); ++lab) note_copies(lab);
    const FilledGradebook filled =
        gradebook_ ? gradebook_->fill(grades_, feedback, options_.overwrite) : FilledGradebook{};

    remove_renamed_feedback(out_.path(), earlier_, grades_);
    for (std::size_t i = 0; i < feedback.size(); ++i)
      write_file(out_.path() / grades_.students[i].feedback, feedback[i]);
    save_grades(out_.path(), grades_);
    write_file(out_.path() / "grades.csv", grades_csv(grades_));
    save_gradebook(filled.text);
    const std::string summary = grading_summary(grades_, notes_, filled.notes);
    write_file(out_.path() / "summary.txt", summary);
    const bool all_scored = std::ranges::all_of(
        grades_.students, [](const Grade& grade) { return grade.score || grade.excused; });
    return {all_scored && filled.is_complete ? Status::passed : Status::unchecked, summary,
            out_.path() / "grades.csv"};
  }

 private:
  void enrol(const Submission& submission) {
    Grade& grade =
        grades_.students.emplace_back(Grade{.student = submission.student,
                                            .id = submission.id,
                                            .feedback = "feedback/" + submission.slug + ".txt",
                                            .name = submission.name,
                                            .origin = submission.origin});
    for (const Grade& old : earlier_.students) {
      if (old.name == grade.name && old.id == grade.id) grade.entered = old.entered;
    }
  }

  void read_overrides() {
    const fs::path file = out_.path() / "overrides.csv";
    out_.take(options_.overrides, file);
    if (!fs::exists(file)) write_file(file, blank_overrides(grades_.students));
    overrides_ = assign_overrides(load_overrides(file, assignment_.labs), grades_.students,
                                  gradebook_ ? &*gradebook_ : nullptr);
    for (Grade& grade : grades_.students) {
      if (!grade.feedback.empty()) continue;
      grade.feedback = fmt::format("feedback/listed_{}.txt", digest_of(grade.listed_as));
      const auto old = std::ranges::find(earlier_.students, grade.feedback, &Grade::feedback);
      if (old != earlier_.students.end()) grade.entered = old->entered;
    }
  }

  void stage(const Course& course, std::size_t index, const std::vector<Submission>& submissions) {
    const Lab& lab = assignment_.labs[index];
    const Rubric& rubric = assignment_.policy.rubrics[index];
    Batch& batch =
        batches_.emplace_back(Batch{.lab = lab.id,
                                    .course = course.further(),
                                    .course_cache = course.cache(),
                                    .seed = terms_.seed,
                                    .on_gpu = terms_.on_gpu,
                                    .counts_cases = rubric.partial > 0,
                                    .model = terms_.on_gpu ? "" : rubric.speed.model,
                                    .limits = options_.limits,
                                    .isolated = !options_.no_sandbox,
                                    .jobs = options_.jobs,
                                    .state = out_.state(),
                                    .cache = out_.state() / "modules",
                                    .secrets = {out_.path(), fs::absolute(options_.submissions),
                                                fs::absolute(options_.workspace)}});
    for (const std::string& file : {options_.gradebook, options_.overrides}) {
      if (!file.empty()) batch.secrets.push_back(fs::absolute(file));
    }
    std::vector<Staged>& staged = staged_.emplace_back(grades_.students.size());
    for (std::size_t i = 0; i < submissions.size(); ++i) {
      const Answer& answer = submissions[i].answers[index];
      Part& part = grades_.students[i].parts.emplace_back(Part{.late = answer.late,
                                                               .is_missing = answer.is_missing,
                                                               .file = answer.file,
                                                               .notes = answer.notes});
      if (answer.source.empty()) continue;
      try {
        staged[i] = stage_answer(answer, submissions[i].slug, lab, batch);
        part.copy = (batch.files_of(staged[i].key) / (lab.file_stem() + answer.extension))
                        .lexically_relative(out_.path());
      } catch (const Refusal& refusal) {
        // The file may have been unpacked, to a place that would mean nothing to a reader.
        std::string& note = part.notes.emplace_back(refusal.what());
        const std::string place = display_path(answer.source);
        if (note.starts_with(place)) note.replace(0, place.size(), "The file");
      }
    }
    adopt_results(batch, staged);
    for (const Staged& each : staged) {
      // What kept a file from getting a score may have passed, so that one is tried again.
      const auto result = load_result(batch.result_of(each.key));
      if (!each.key.empty() && !(result && score_of(rubric, lab, *result, terms_.on_gpu)))
        batch.keys.push_back(each.key);
    }
  }

  std::optional<Result> result_for(std::size_t lab, std::size_t student) const {
    const std::string& key = staged_[lab][student].key;
    if (key.empty()) return {};
    return load_result(batches_[lab].result_of(key))
        .value_or(Result{.unchecked = "Its task ended before it. Run the same command again."});
  }

  void note_copies(std::size_t lab) {
    constexpr std::size_t most_named = 3;
    const std::vector<Staged>& staged = staged_[lab];
    const std::string prefix = batches_.size() > 1 ? batches_[lab].lab + ": " : "";
    Fingerprints fingerprints;
    for (std::size_t i = 0; i < staged.size(); ++i) {
      if (staged[i].key.empty()) continue;
      fingerprints[grades_.students[i].student] = result_for(lab, i)->fingerprint;
      std::vector<std::string> twins;
      for (std::size_t other = 0; other < staged.size(); ++other) {
        if (other != i && staged[other].digest == staged[i].digest)
          twins.push_back(grades_.students[other].student);
      }
      if (twins.empty()) continue;
      grades_.students[i].notes.push_back(fmt::format(
          "{}The same file came from {}.", prefix,
          twins.size() > most_named ? counted(std::ssize(twins), "other") : join(twins, " and ")));
    }
    for (const std::string& line : likely_copies(
             fingerprints, public_fingerprints(assignment_.labs[lab], batches_[lab].cache)))
      grades_.copies.push_back(prefix + line);
  }

  void save_gradebook(const std::string& text) {
    const fs::path file = out_.path() / "gradebook.csv";
    if (gradebook_) return write_file(file, text);
    if (!fs::exists(file)) return;
    const fs::path backup = backup_path(out_.state(), file);
    write_file(backup, read_file(file));
    fs::remove(file);
    notes_.push_back(
        fmt::format("The earlier gradebook.csv may be out of date, and is now {}. Give --gradebook "
                    "for a new one.",
                    display_path(backup)));
  }

  const GradeOptions& options_;
  OutFolder out_;
  Grades earlier_;
  Terms terms_;
  Assignment assignment_;
  Grades grades_;
  std::vector<std::string> notes_;
  std::optional<Gradebook> gradebook_;
  std::vector<std::vector<Override>> overrides_;  // by student
  std::vector<Batch> batches_;                    // by lab
  std::vector<std::vector<Staged>> staged_;  // by lab and student; no key where there is no file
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
  for (const std::string& lab : options.labs) {
    if (std::ranges::count(options.labs, lab) > 1) throw misuse(lab + " is named twice.");
  }
  if (!options.slurm && !options.sbatch_flags.empty()) {
    throw misuse("What follows -- is for sbatch, and needs --slurm.");
  }
}

}  // namespace

GradedClass grade_class(const Course& course, const GradeOptions& options, const Control& control) {
  // All that the instructor gave is read first, so that a mistake in it shows at once.
  const std::vector<Lab> labs = course.chosen(options.labs);
  refuse_clashes(options);
  if (!options.rubric.empty()) load_policy(options.rubric, labs);
  if (!options.overrides.empty()) load_overrides(options.overrides, labs);
  if (!options.gradebook.empty())
    static_cast<void>(Gradebook(options.gradebook, options.labs, options.column));
  Grading run = [&] {
    const TemporaryFolder unpacked;
    return Grading(course, options, control, labs,
                   find_submissions(options.submissions, labs, unpacked.path(), options.out));
  }();

  for (const Batch& batch : run.batches()) {
    prepare_batch(batch, control);
    if (batch.keys.empty()) continue;
    if (options.slurm) {
      run_on_slurm(batch, options.tasks, options.sbatch_flags, control);
    } else {
      run_batch(batch, control);
    }
  }
  return run.publish();
}

}  // namespace warpcamp

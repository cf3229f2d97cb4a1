#include "instructor/handout/autograde.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/check/passes.hpp"
#include "engine/course/lab.hpp"
#include "instructor/grading/policy.hpp"
#include "instructor/grading/submissions.hpp"

namespace warpcamp {
namespace {

Answer uploaded_answer(const Lab& lab, const fs::path& folder) {
  std::vector<Upload> uploads = list_folder(folder, {});
  strip_course_copies(uploads);
  std::vector<StudentFile> files;
  for (const Upload& upload : uploads) {
    if (!upload.is_folder && !is_clutter(upload.name)) files.push_back({upload, upload.name});
  }
  return choose_answer(files, lab, {});
}

// One pass at a time, as two compilers would not fit in the container.
Result check_upload(const Lab& lab, const fs::path& file, const Rubric& rubric,
                    const std::vector<std::string>& launcher) {
  const TemporaryFolder modules;
  // The launcher may change to a user who has to load them.
  fs::permissions(modules.path(), fs::perms::others_exec, fs::perm_options::add);
  const Runner runner{
      .lab = lab, .seed = fresh_seed(), .cache = modules.path(), .wrapper = launcher};
  const Report report = check_submission(runner, file, {.simulator = true});
  Result result = result_of(report);
  add_estimate(runner, report, rubric.speed.model, result);
  if (rubric.partial > 0) result.cases_share = share_of_cases(runner, report);
  return result;
}

LabMark mark_lab(const Lab& lab, const Rubric& rubric, const fs::path& submission,
                 const std::vector<std::string>& launcher) {
  const Answer answer = uploaded_answer(lab, submission);
  try {
    if (answer.source.empty()) throw misuse(join(answer.notes, " "));
    read_source(answer.source);
  } catch (const Refusal& refusal) {
    // The student sees this at once and can upload again, so it need not wait for the instructor.
    return {lab.id, Score{.credits = {{"correct", 0, rubric.total()}}},
            fmt::format("{} Upload {}.", refusal.what(), lab.file_name())};
  }
  const Result result = check_upload(lab, answer.source, rubric, launcher);
  return {lab.id, score_of(rubric, lab, result, false), result.text};
}

}  // namespace

void autograde(const Course& course, const AutogradeOptions& options,
               const std::vector<std::string>& launcher) {
  std::vector<std::pair<Lab, Rubric>> labs;
  std::vector<LabMark> marks;
  for (const Lab& lab : with_steps(course.labs())) {
    const fs::path rubric = fs::path(options.rubrics) / (lab.file_stem() + ".json");
    if (!fs::exists(rubric) && (lab.step || !lab.steps.empty()))
      continue;  // Others of its ladder are set.
    labs.emplace_back(lab, load_policy(rubric, {lab}).rubrics.front());
    marks.push_back(
        {.lab = lab.id,
         .feedback = "The autograder was stopped, perhaps for lack of time or memory."});
  }

  // Written at every step, so that whatever stops us, no lab is left as a silent zero.
  write_file(options.results, gradescope_results(marks));
  for (std::size_t i = 0; i < labs.size(); ++i) {
    try {
      marks[i] = mark_lab(labs[i].first, labs[i].second, options.submission, launcher);
    } catch (const std::exception& error) {
      marks[i].feedback = error.what();
    }
    write_file(options.results, gradescope_results(marks));
  }
}

}  // namespace warpcamp

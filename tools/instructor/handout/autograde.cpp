#include "instructor/handout/autograde.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/check/passes.hpp"
#include "engine/course/lab.hpp"
#include "instructor/grading/result.hpp"

namespace warpcamp {
namespace {

// The one named for the lab, or else the only one that defines its function.
fs::path uploaded_file_for(const Lab& lab, const fs::path& folder) {
  const std::string function = "lab::" + lab.function() + '(';
  std::vector<std::string> named;
  std::vector<std::string> defining;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path name = entry.path().lexically_relative(folder);
    const bool is_hidden =
        contains('/' + name.string(), "/.") || contains(name.string(), "backups/");
    if (is_hidden || entry.is_symlink() || !entry.is_regular_file() || name.extension() != ".cu")
      continue;
    if (name.stem() == lab.id) {
      named.push_back(name);
    } else if (contains(read_file(entry), function)) {
      defining.push_back(name);
    }
  }
  const auto& found = named.empty() ? defining : named;
  if (found.size() == 1) return folder / found.front();
  throw misuse(found.empty() ? "There is no .cu file for this lab."
                             : "It is not clear which to grade: " + join(found, ", ") + '.');
}

// One pass at a time, as two compilers would not fit in the container.
Report check_upload(const Lab& lab, const fs::path& file,
                    const std::vector<std::string>& launcher) {
  const TemporaryFolder modules;
  // The launcher may change to a user who has to load them.
  fs::permissions(modules.path(), fs::perms::others_exec, fs::perm_options::add);
  const Runner runner{
      .lab = lab, .seed = fresh_seed(), .cache = modules.path(), .wrapper = launcher};
  return check_submission(runner, file, {.simulator = true});
}

LabMark mark_lab(const Lab& lab, const Rubric& rubric, const fs::path& submission,
                 const std::vector<std::string>& launcher) {
  fs::path file;
  try {
    file = uploaded_file_for(lab, submission);
    read_source(file);
  } catch (const Refusal& refusal) {
    // The student sees this at once and can upload again, so it need not wait for the instructor.
    return {lab.id, Score{.credits = {{"correct", 0, rubric.total()}}},
            fmt::format("{} Upload {}.cu.", refusal.what(), lab.id)};
  }
  const Report report = check_upload(lab, file, launcher);
  return {lab.id, score_report(rubric, report), result_of(report).text};
}

}  // namespace

void autograde(const Course& course, const AutogradeOptions& options,
               const std::vector<std::string>& launcher) {
  std::vector<std::pair<Lab, Rubric>> labs;
  std::vector<LabMark> marks;
  for (const Lab& lab : course.labs()) {
    labs.emplace_back(lab, load_rubric(fs::path(options.rubrics) / (lab.id + ".json"), lab));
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

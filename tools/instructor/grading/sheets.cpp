#include "instructor/grading/sheets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "instructor/grading/table.hpp"

namespace warpcamp {
namespace {

std::string summary_section(const std::string& heading, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", heading, join(lines, "\n  "));
}

}  // namespace

std::string feedback_text(const Grades& grades, const Grade& grade,
                          const std::optional<Score>& score, const std::string& details) {
  std::string text = fmt::format("{}: {}\n", grades.lab, grade.student);
  if (!grade.file.empty())
    text += fmt::format("File: {}{}\n", grade.file, grade.late ? " (late)" : "");
  if (score) {
    text +=
        fmt::format("Score: {} of {}\n", points_text(score->points), points_text(grades.max_score));
    for (const Credit& credit : score->credits) {
      text += fmt::format("  {}: {} of {}\n", credit.name, points_text(credit.earned),
                          points_text(credit.possible));
    }
  } else {
    text += "No score yet, which is not a zero: your instructor will look at it.\n";
  }
  for (const std::string& note : grade.notes) text += note + '\n';
  if (details.empty()) return text;
  return text + fmt::format("\n{}\nTo run it on the same inputs: warpcamp check {} --seed {}\n",
                            details, grades.lab, grades.seed);
}

std::string grades_csv(const Grades& grades) {
  std::string text =
      "student,id,lab,verdict,score,max_score,late,findings,goals_missed,file,feedback,notes,"
      "device,seed\n";
  for (const Grade& grade : grades.students) {
    std::vector<std::string> cells = {grade.student,
                                      grade.id,
                                      grades.lab,
                                      grade.verdict,
                                      grade.score ? points_text(*grade.score) : "",
                                      points_text(grades.max_score),
                                      grade.late ? "yes" : "no",
                                      join(grade.findings, " "),
                                      join(grade.goals_missed, " "),
                                      grade.file,
                                      grade.feedback,
                                      join(grade.notes, " "),
                                      grades.device,
                                      std::to_string(grades.seed)};
    std::ranges::transform(cells, cells.begin(), text_cell);
    text += join(cells, ",") + '\n';
  }
  return text;
}

std::string grading_summary(const Grades& grades, const std::vector<std::string>& class_notes,
                            const std::vector<std::string>& gradebook_notes) {
  std::vector<std::string> unscored;
  std::vector<std::string> irregular;
  for (const Grade& grade : grades.students) {
    std::vector<std::string> notes = grade.notes;
    if (grade.late) notes.insert(notes.begin(), "Late.");
    if (notes.empty()) continue;
    (grade.score ? irregular : unscored).push_back(grade.student + ": " + join(notes, " "));
  }
  append(irregular, class_notes);
  const auto count = [&](const char* verdict) {
    return std::ranges::count(grades.students, verdict, &Grade::verdict);
  };
  return fmt::format("{}: {} on {} (seed {}). {} passed, {} failed, {} unchecked.\n", grades.lab,
                     counted(std::ssize(grades.students), "student"),
                     grades.device == "gpu" ? "a GPU" : "the simulator", grades.seed, count("pass"),
                     count("fail"), count("unchecked")) +
         summary_section("No score; these are for you to decide:", unscored) +
         summary_section("Worth a look:", irregular) +
         summary_section("In gradebook.csv:", gradebook_notes);
}

}  // namespace warpcamp

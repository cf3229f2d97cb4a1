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

std::string grades_csv(const Grades& grades) {
  std::string text =
      "student,id,lab,verdict,score,max_score,late,findings,goals_missed,file,feedback,notes,"
      "device,seed";
  const auto labs = split(grades.lab, '+');
  for (const std::string& lab : labs) {
    if (labs.size() > 1) text += ',' + lab;
    if (grades.device == "gpu") text += ',' + lab + "_seconds";
  }
  text += '\n';
  for (const Grade& grade : grades.students) {
    std::vector<std::string> cells = {grade.student,
                                      grade.id,
                                      grades.lab,
                                      grade.excused ? "excused" : grade.verdict,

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
    for (std::size_t lab = 0; lab < labs.size(); ++lab) {
      const Part part = lab < grade.parts.size() ? grade.parts[lab] : Part{};
      if (labs.size() > 1) cells.push_back(part.points);
      if (grades.device == "gpu")
        cells.push_back(part.seconds > 0 ? fmt::format("{:.4g}", part.seconds) : "");
    }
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
    (grade.score || grade.excused ? irregular : unscored)
        .push_back(grade.student + ": " + join(notes, " "));
  }
  append(irregular, class_notes);
  const auto count = [&](const char* verdict) {
    return std::ranges::count_if(grades.students, [&](const Grade& each) {
      return !each.excused && each.verdict == verdict;
    });
  };
  return fmt::format("{}: {} on {} (seed {}). {} passed, {} failed, {} unchecked.\n", grades.lab,
                     counted(std::ssize(grades.students), "student"),
                     grades.device == "gpu" ? "a GPU" : "the simulator", grades.seed, count("pass"),
                     count("fail"), count("unchecked")) +
         summary_section("No score; these are for you to decide:", unscored) +
         summary_section("Worth a look:", irregular) +
         summary_section("Likely copies, for your eyes only; read the files before you judge:",
                         grades.copies) +
         summary_section("In gradebook.csv:", gradebook_notes);
}

}  // namespace warpcamp

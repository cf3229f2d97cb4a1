#include "instructor/pages/sections.hpp"

#include <algorithm>
#include <numeric>

#include "common/text.hpp"
#include "instructor/grading/rubric.hpp"
#include "instructor/pages/class_grid.hpp"
#include "instructor/pages/widgets.hpp"

namespace warpcamp {
namespace {

// A lab that was graded more than once has a column for each time.
std::string column_of(const GradedLab& entry, const std::vector<GradedLab>& graded) {
  const auto times = std::ranges::count(graded, entry.grades.lab,
                                        [](const GradedLab& other) { return other.grades.lab; });
  return times == 1 || entry.folder.empty()
             ? entry.grades.lab
             : fmt::format("{} ({})", entry.grades.lab, entry.folder);
}

GridCell graded_cell(const Grade& grade) {
  GridCell cell{.standing = Standing::unchecked,
                .findings = {grade.findings.begin(), grade.findings.end()}};
  if (grade.score) {
    cell.standing = grade.verdict == "pass" ? Standing::pass : Standing::fail;
    cell.figure = points_text(*grade.score);
  }
  if (grade.late) cell.figure += " late";
  std::vector<std::string> details = grade.findings;
  for (const std::string& goal : grade.goals_missed) details.push_back("missed the goal " + goal);
  append(details, grade.notes);
  cell.detail = join(details, "\n");
  return cell;
}

struct MarkBook {
  ClassGrid grid{.total_heading = "Points"};
  std::vector<std::vector<std::string>> undecided;
  std::vector<double> percentages;
};

MarkBook fill_mark_book(const std::vector<GradedLab>& graded, const Course& course) {
  struct Tally {
    GridRow row;
    double points = 0;
    bool is_open = false;
  };
  MarkBook book;
  std::map<std::string, Tally> students;
  for (const GradedLab& entry : graded) {
    const std::string& column = book.grid.columns.emplace_back(column_of(entry, graded));
    for (const Grade& grade : entry.grades.students) {
      Tally& student = students[grade.student];
      student.row.cells[column] = graded_cell(grade);
      student.points += grade.score.value_or(0);
      if (!grade.score) {
        student.is_open = true;
        book.undecided.push_back({grade.student, column, join(grade.notes, " ")});
      } else if (entry.grades.max_score > 0) {
        book.percentages.push_back(100 * *grade.score / entry.grades.max_score);
      }
    }
  }
  course.sort(book.grid.columns,
              [](const std::string& column) { return column.substr(0, column.find(' ')); });
  for (auto& [name, student] : students) {
    student.row.student = name;
    student.row.total = points_text(student.points) + (student.is_open ? " + ?" : "");
    book.grid.rows.push_back(std::move(student.row));
  }
  return book;
}

std::string grading_conditions(const std::vector<GradedLab>& graded) {
  std::vector<std::string> parts;
  for (const GradedLab& entry : graded) {
    const Grades& grades = entry.grades;
    parts.push_back(fmt::format("{}: out of {}, on {}, seed {}.", column_of(entry, graded),
                                points_text(grades.max_score),
                                grades.device == "gpu" ? "a GPU" : "the simulator", grades.seed));
  }
  return join(parts, " ");
}

}  // namespace

Html grades_html(const std::vector<GradedLab>& graded, const Course& course) {
  if (graded.empty()) return {};
  const auto [grid, undecided, percentages] = fill_mark_book(graded, course);
  const double sum = std::reduce(percentages.begin(), percentages.end());
  Html page = html(
      "<h2>Grades</h2>\n{}",
      tiles_html({{"Students", with_commas(std::ssize(grid.rows))},
                  {"Labs graded", with_commas(std::ssize(graded))},
                  {"Mean score",
                   percentages.empty()
                       ? "–"
                       : fmt::format("{:.0f}%", sum / static_cast<double>(percentages.size()))},
                  {"For you to decide", with_commas(std::ssize(undecided))}}));
  if (!undecided.empty()) {
    page += card_html("For you to decide", "these have no score, which is not a zero",
                      student_table({"Student", "Lab", "Why"}, undecided), true);
  }
  page += card_html("Students by labs", "",
                    html("<p class=\"key\">{}{}{}{}</p>{}<p class=\"note\">{}</p>\n",
                         key_entry(Standing::pass, "passed"), key_entry(Standing::fail, "failed"),
                         key_entry(Standing::unchecked, "no score yet"),
                         key_entry(Standing::absent, "not submitted"), grid_table(grid),
                         grading_conditions(graded)),
                    true);
  page += html("<h2>Commonest findings in the submissions</h2>\n{}", findings_cards(grid));
  return page;
}

}  // namespace warpcamp

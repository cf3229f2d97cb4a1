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

std::string shown_name(const Grade& grade) {
  if (grade.listed_name.empty()) return grade.student;
  return grade.id.empty() || grade.origin != Origin::canvas
             ? grade.listed_name
             : grade.listed_name + " (" + grade.id + ')';
}

GridCell graded_cell(const Grade& grade, const fs::path& folder) {
  GridCell cell{.standing = Standing::unchecked,
                .findings = {grade.findings.begin(), grade.findings.end()}};
  if (grade.score) {
    cell.standing = grade.verdict == "pass" ? Standing::pass : Standing::fail;
    cell.figure = points_text(*grade.score);
  }
  if (grade.late) cell.figure += " late";
  if (grade.excused) cell = {.figure = "excused"};
  const auto link = [&](const std::string& file, const std::string& words) {
    if (!file.empty()) cell.links += link_html((folder / file).lexically_normal(), words);
  };
  for (const Part& part : grade.parts)
    link(part.copy, grade.parts.size() > 1 ? fs::path(part.copy).stem() : "code");
  link(grade.feedback, "feedback");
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

MarkBook fill_mark_book(const std::vector<GradedLab>& graded, const Course& course,
                        const fs::path& way) {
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
      student.row.cells[column] = graded_cell(grade, way / entry.folder);
      if (student.row.student.empty() || !grade.listed_name.empty())
        student.row.student = shown_name(grade);
      if (grade.excused) continue;
      student.points += grade.score.value_or(0);
      if (!grade.score) {
        student.is_open = true;
        book.undecided.push_back({shown_name(grade), column, join(grade.notes, " ")});
      } else if (entry.grades.max_score > 0) {
        book.percentages.push_back(100 * *grade.score / entry.grades.max_score);
      }
    }
  }
  course.sort(book.grid.columns,
              [](const std::string& column) { return column.substr(0, column.find(' ')); });
  for (auto& [key, student] : students) {
    student.row.total = points_text(student.points) + (student.is_open ? " + ?" : "");
    book.grid.rows.push_back(std::move(student.row));
  }
  std::ranges::stable_sort(book.grid.rows, {}, &GridRow::student);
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

Html ranking_cards(const Grades& grades) {
  Html cards;
  for (std::size_t index = 0; const std::string& lab : split(grades.lab, '+')) {
    std::multimap<double, std::string> by_time;
    for (const Grade& grade : grades.students) {
      if (index < grade.parts.size() && grade.parts[index].seconds > 0)
        by_time.emplace(grade.parts[index].seconds, shown_name(grade));
    }
    ++index;
    std::vector<std::vector<std::string>> rows;
    for (const auto& [seconds, name] : by_time)
      rows.push_back({name, std::to_string(rows.size() + 1), duration_text(seconds)});
    if (!rows.empty())
      cards += card_html("The fastest at " + lab, "",
                         student_table({"Student", "Place", "Time"}, rows), true);
  }
  return cards;
}

Html copies_card(const Grades& grades) {
  Html items;
  for (const std::string& line : grades.copies) items += html("<p><bdi>{}</bdi></p>\n", line);
  return grades.copies.empty() ? items
                               : card_html("Likely copies in " + grades.lab,
                                           "read the files before you judge", items, true);
}

}  // namespace

Html grades_html(const std::vector<GradedLab>& graded, const Course& course, const fs::path& way) {
  if (graded.empty()) return {};
  const auto [grid, undecided, percentages] = fill_mark_book(graded, course, way);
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
  for (const GradedLab& entry : graded) {
    page += ranking_cards(entry.grades);
    page += copies_card(entry.grades);
  }
  page += html("<h2>Commonest findings in the submissions</h2>\n{}", findings_cards(grid));
  return page;
}

}  // namespace warpcamp

#include "instructor/pages/sections.hpp"

#include <algorithm>
#include <functional>

#include "common/text.hpp"
#include "instructor/pages/class_grid.hpp"
#include "instructor/pages/widgets.hpp"

namespace warpcamp {
namespace {

constexpr int checks_until_stuck = 5;

Standing standing_of(const LabRecord& record) {
  if (record.passed) return Standing::pass;
  if (record.verdict.empty()) return Standing::started;
  return record.verdict == "unchecked" ? Standing::unchecked : Standing::fail;
}

GridCell progress_cell(const LabRecord& record) {
  GridCell cell{.standing = standing_of(record)};
  if (record.attempts > 0) cell.figure = std::to_string(record.attempts);
  std::vector<std::string> details = {counted(record.attempts, "check") + ", " +
                                      counted(record.hints, "hint")};
  if (record.saw_solution) {
    cell.figure += '*';
    details.emplace_back("saw the solution");
  }
  for (const std::string& goal : record.goals_met) details.push_back("met the goal " + goal);
  for (const auto& [kind, checks] : record.findings) {
    cell.findings.insert(kind);
    details.push_back(fmt::format("{} in {}", kind, counted(checks, "check")));
  }
  cell.detail = join(details, "\n");
  return cell;
}

ClassGrid progress_grid(const std::vector<StudentWork>& students, const Course& course) {
  ClassGrid grid{.total_heading = "Passed"};
  std::set<std::string> labs;
  for (const StudentWork& work : students) {
    GridRow& row = grid.rows.emplace_back(GridRow{work.student});
    int passed = 0;
    for (const auto& [lab, record] : work.record.labs) {
      labs.insert(lab);
      row.cells[lab] = progress_cell(record);
      passed += record.passed ? 1 : 0;
    }
    row.total = work.problem.empty() ? std::to_string(passed) : "?";
  }
  grid.columns.assign(labs.begin(), labs.end());
  course.sort(grid.columns, std::identity{});
  return grid;
}

// "2026-01-31T09:30:00Z" as "2026-01-31 09:30"
std::string minute_text(std::string time) {
  std::ranges::replace(time, 'T', ' ');
  return time.substr(0, time.rfind(':'));
}

// Those who have tried the longest come first.
std::vector<std::vector<std::string>> stuck_rows(const std::vector<StudentWork>& students) {
  std::multimap<int, std::vector<std::string>, std::greater<>> by_checks;
  for (const StudentWork& work : students) {
    for (const auto& [lab, record] : work.record.labs) {
      if (record.passed || record.attempts < checks_until_stuck) continue;
      const auto commonest = std::ranges::max_element(
          record.findings, {}, [](const auto& entry) { return entry.second; });
      by_checks.insert({record.attempts,
                        {work.student, lab, std::to_string(record.attempts),
                         std::to_string(record.hints), minute_text(record.checked_at),
                         commonest == record.findings.end() ? "" : commonest->first}});
    }
  }
  std::vector<std::vector<std::string>> rows;
  rows.reserve(by_checks.size());
  for (auto& entry : by_checks) rows.push_back(std::move(entry.second));
  return rows;
}

}  // namespace

Html progress_html(const std::vector<StudentWork>& students, const Course& course) {
  if (students.empty()) return {};
  const ClassGrid grid = progress_grid(students, course);
  const auto stuck = stuck_rows(students);
  std::set<std::string> stuck_students;
  for (const auto& row : stuck) stuck_students.insert(row.front());
  std::vector<std::vector<std::string>> unread;
  for (const StudentWork& work : students) {
    if (!work.problem.empty()) unread.push_back({work.student, work.problem});
  }

  Html page = html("<h2>Progress</h2>\n{}",
                   tiles_html({{"Students", with_commas(std::ssize(students))},
                               {"Labs begun", with_commas(std::ssize(grid.columns))},
                               {"Stuck", with_commas(std::ssize(stuck_students))},
                               {"Without a record", with_commas(std::ssize(unread))}}));
  if (!stuck.empty()) {
    page += card_html(
        "Who is stuck",
        fmt::format("{} or more checks of a lab, and no pass yet", checks_until_stuck),
        student_table(
            {"Student", "Lab", "Checks", "Hints", "Last check (UTC)", "Commonest finding"}, stuck),
        true);
  }
  if (!unread.empty())
    page += card_html("Without a record", "", student_table({"Student", "Why"}, unread), true);
  page += card_html("Students by labs", "",
                    html("<p class=\"key\">{}{}{}{}{}</p>{}<p class=\"note\">A number counts the "
                         "checks, and * means that the "
                         "solution was shown. Students can edit their own records, so do not grade "
                         "from them.</p>\n",
                         key_entry(Standing::pass, "passed"), key_entry(Standing::fail, "failing"),
                         key_entry(Standing::unchecked, "could not be checked"),
                         key_entry(Standing::started, "opened"),
                         key_entry(Standing::absent, "not begun"), grid_table(grid)),
                    true);
  page += html("<h2>Commonest findings on the way</h2>\n{}", findings_cards(grid));
  return page;
}

}  // namespace warpcamp

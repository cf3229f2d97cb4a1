#include "cli/reporting/class_grid.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "cli/lab.hpp"
#include "cli/reporting/widgets.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

struct StandingLook {
  std::string style;
  std::string mark;
};

StandingLook look_of(Standing standing) {
  static const std::array<StandingLook, 5> looks = {
      {{"absent", "–"}, {"started", "○"}, {"fail", "✗"}, {"unchecked", "?"}, {"pass", "✓"}}};
  return looks.at(static_cast<std::size_t>(standing));
}

std::string meaning_of_finding(const std::string& kind) {
  static const std::map<std::string, std::string> meanings = {
      {"api-error", "A CUDA call failed."},
      {"barrier", "Only some threads reach a barrier or a shuffle."},
      {"compile-error", "The file does not compile."},
      {"crash", "The host code crashed or ended the program."},
      {"forbidden-library", "A library does the exercise."},
      {"goal-missed", "Right, but without the technique that the lab is about."},
      {"impossible-time", "Faster than the hardware allows."},
      {"input-modified", "An input was written to."},
      {"launch-error", "The grid, the block or the shared size is past a limit."},
      {"leak", "Memory is never freed."},
      {"misaligned", "A wide access at an address that does not suit it."},
      {"no-kernel", "No kernel was launched."},
      {"out-of-bounds", "An access outside an array."},
      {"race", "Threads share a value with no barrier or atomic between them."},
      {"resource-limit", "Too much memory, output or disk."},
      {"timeout", "The call never finished."},
      {"uninitialized", "A value is used before anything has written it."},
      {"unsupported", "The simulator cannot run this code."},
      {"unwritten-output", "Part of the output was never written."},
      {"wrong-memory-space", "A host pointer on the device, or the reverse."},
      {"wrong-value", "The output differs from the reference."}};
  const auto found = meanings.find(kind);
  return found == meanings.end() ? "" : found->second;
}

const GridCell& cell_at(const GridRow& row, const std::string& column) {
  static const GridCell absent;
  const auto found = row.cells.find(column);
  return found == row.cells.end() ? absent : found->second;
}

std::ptrdiff_t count_standing(const ClassGrid& grid, const std::string& column, Standing standing) {
  return std::ranges::count(grid.rows, standing,
                            [&](const GridRow& row) { return cell_at(row, column).standing; });
}

Html findings_table(const ClassGrid& grid, const std::string& column, std::ptrdiff_t students) {
  constexpr std::size_t most_kinds = 5;
  std::map<std::string, int> students_with;
  for (const GridRow& row : grid.rows) {
    for (const std::string& kind : cell_at(row, column).findings) ++students_with[kind];
  }
  if (students_with.empty()) return html("<p class=\"note\">No findings.</p>\n");
  std::vector<std::pair<std::string, int>> kinds(students_with.begin(), students_with.end());
  std::ranges::stable_sort(kinds, std::greater{}, &std::pair<std::string, int>::second);
  kinds.resize(std::min(kinds.size(), most_kinds));

  Html rows;
  for (const auto& [kind, count] : kinds) {
    rows += html(
        "<tr><th scope=\"row\"><code>{}</code></th><td>{}</td><td "
        "class=\"number\">{}</td><td>{}</td></tr>\n",
        kind, bar_html(count / static_cast<double>(students)), count, meaning_of_finding(kind));
  }
  return html(R"(<div class="scroll"><table class="findings">
<thead><tr><th>Finding</th><th>Share</th><th class="number">Students</th><th>Means</th></tr></thead>
<tbody>
{}</tbody></table></div>
)",
              rows);
}

}  // namespace

void sort_as_course(std::vector<std::string>& labs) {
  const auto course = course_labs();
  std::ranges::stable_sort(labs, {}, [&](const std::string& column) {
    return std::ranges::find(course, column.substr(0, column.find(' ')), &Lab::id);
  });
}

Html key_entry(Standing standing, const std::string& meaning) {
  const StandingLook look = look_of(standing);
  return html(R"(<span class="{}">{} {}</span> )", look.style, look.mark, meaning);
}

Html grid_table(const ClassGrid& grid) {
  constexpr std::size_t most_level_headings = 9;
  Html headings;
  Html passes;
  for (const std::string& column : grid.columns) {
    headings += html(R"(<th class="lab" scope="col"><span>{}</span></th>)", column);
    passes += html("<td>{}</td>", count_standing(grid, column, Standing::pass));
  }
  Html rows;
  for (const GridRow& row : grid.rows) {
    Html cells;
    for (const std::string& column : grid.columns) {
      const GridCell& cell = cell_at(row, column);
      const StandingLook look = look_of(cell.standing);
      cells += html(R"(<td><span class="{}" title="{}">{} {}</span></td>)", look.style, cell.detail,
                    look.mark, cell.figure);
    }
    rows += html("<tr><th scope=\"row\"><bdi>{}</bdi></th>{}<td>{}</td></tr>\n", row.student, cells,
                 row.total);
  }
  return html(R"(<div class="scroll"><table class="class-grid{}">
<thead><tr><th scope="col">Student</th>{}<th class="lab" scope="col">{}</th></tr></thead>
<tbody>
{}</tbody>
<tfoot><tr><th scope="row">Passed, of {}</th>{}<td></td></tr></tfoot></table></div>
)",
              std::string(grid.columns.size() > most_level_headings ? " many" : ""), headings,
              grid.total_heading, rows, grid.rows.size(), passes);
}

Html findings_cards(const ClassGrid& grid) {
  Html cards;
  for (const std::string& column : grid.columns) {
    const auto students = std::ssize(grid.rows) - count_standing(grid, column, Standing::absent);
    cards += card_html(column,
                       fmt::format("{} of {} passed", count_standing(grid, column, Standing::pass),
                                   counted(students, "student")),
                       findings_table(grid, column, students));
  }
  return cards;
}

}  // namespace warpcamp::cli

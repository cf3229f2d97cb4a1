#include "instructor/pages/class_grid.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "common/text.hpp"
#include "instructor/pages/widgets.hpp"
#include "protocol/kinds.hpp"

namespace warpcamp {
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

std::string_view meaning_of_finding(const std::string& name) {
  const auto kind = kind_named(name);
  return kind ? entry_of(*kind).meaning : "";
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
      cells += html(R"(<td><span class="{}" title="{}">{} {}</span>{}</td>)", look.style,
                    cell.detail, look.mark, cell.figure, cell.links);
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

}  // namespace warpcamp

#include "instructor/grading/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <regex>
#include <set>

#include "common/text.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

using Columns = std::vector<std::size_t>;

std::string spaced(const std::string& text) { return ' ' + join(plain_words(text), " ") + ' '; }

bool has_any(const std::string& title, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts,
                             [&](const char* part) { return contains(spaced(title), part); });
}

Columns titled(const Table& table, const std::function<bool(const std::string&)>& suits) {
  Columns columns;
  for (std::size_t column = 1; column < table.header().size(); ++column) {
    if (suits(table.header()[column].text)) columns.push_back(column);
  }
  return columns;
}

// Canvas puts the assignment's number after its title: "Lab 2 (4711)".
std::string without_assignment_number(const std::string& title) {
  if (!title.ends_with(')')) return title;
  const std::string ending = '(' + trailing_digits(title.substr(0, title.size() - 1)) + ')';
  return title.ends_with(ending) ? title.substr(0, title.size() - ending.size()) : title;
}

bool is_assignment(const std::string& title) { return without_assignment_number(title) != title; }

// It follows the name, which is one column or two.
std::optional<std::size_t> canvas_id_column(const Table& table) {
  const bool has_assignment = !titled(table, is_assignment).empty();
  for (const std::size_t column : {1, 2}) {
    if (column >= table.header().size()) break;
    const bool has_ids =
        is_number(without_zero_decimals(table.at(table.rows().size() - 1, column)));
    if (name_key(table.header()[column].text) == "id" || (has_assignment && has_ids)) return column;
  }
  return {};
}

// "Participant 17", in any language.
bool has_participants(const Table& table) {
  std::map<std::string, std::size_t> rows_by_prefix;
  for (const TableRow& row : table.rows()) {
    const std::string& first = row.front().text;
    const std::size_t digits = trailing_digits(first).size();
    if (digits > 0 && digits < first.size())
      ++rows_by_prefix[first.substr(0, first.size() - digits)];
  }
  return rows_by_prefix.size() == 1 && 2 * rows_by_prefix.begin()->second > table.rows().size();
}

std::set<std::string> cells_in(const Table& table, std::size_t column) {
  std::set<std::string> cells;
  for (std::size_t row = 0; row < table.rows().size(); ++row) cells.insert(table.at(row, column));
  cells.erase("");
  return cells;
}

// In Moodle's worksheet the maximum grade is in every row, and the grade is just before it.
std::optional<std::size_t> maximum_column(const Table& table) {
  constexpr std::size_t earliest = 2;  // after the name and the grade
  for (std::size_t column = earliest; column < table.header().size(); ++column) {
    const std::string& title = table.header()[column].text;
    if (is_assignment(title)) continue;
    if (has_any(title, {" max", " bestwert", " scale "})) return column;
    // In other languages, it may be the grade's title with a word added.
    const auto cells = cells_in(table, column);
    const std::string before = join(plain_words(table.header()[column - 1].text), "");
    if (has_participants(table) && cells.size() == 1 && number_in(*cells.begin()) > 0 &&
        contains(join(plain_words(title), ""), before))
      return column;
  }
  return {};
}

[[noreturn]] void ask_for_column(const Table& table, const std::string& cause, Columns columns) {
  if (columns.size() < 2) columns = titled(table, [](const auto&) { return true; });
  std::vector<std::string> titles;
  for (const std::size_t column : columns)
    titles.push_back(fmt::format("{} \"{}\"", column + 1, one_line(table.header()[column].text)));
  throw std::invalid_argument(fmt::format(
      "{}. Give --column the title or the number of one of these: {}", cause, join(titles, ", ")));
}

Columns wanted_columns(const Table& table, const std::string& wanted) {
  Columns columns = titled(table, [&](const std::string& title) {
    return spaced(title) == spaced(wanted) ||
           spaced(without_assignment_number(title)) == spaced(wanted);
  });
  for (std::size_t column = 1; column < table.header().size(); ++column) {
    if (columns.empty() && wanted == std::to_string(column + 1)) columns = {column};
  }
  return columns;
}

void find_column(const Table& table, const std::vector<std::string>& labs,
                 const std::string& wanted, GradebookLayout& layout) {
  Columns columns = !wanted.empty()
                        ? wanted_columns(table, wanted)
                        : titled(table, [&](const std::string& title) {
                            return std::ranges::all_of(labs, [&](const std::string& lab) {
                              return contains(spaced(title), spaced(lab));
                            });
                          });
  layout.is_guessed = wanted.empty() && !columns.empty();
  if (wanted.empty() && columns.empty()) {
    const auto maximum = maximum_column(table);
    columns = maximum && layout.origin == Origin::moodle
                  ? Columns{*maximum - 1}
                  : titled(table, [](const std::string& title) {
                      return contains(" grade | score | points ", spaced(title));
                    });
  }
  if (columns.size() != 1) {
    ask_for_column(table,
                   fmt::format("{} column is for \"{}\"", columns.empty() ? "no" : "more than one",
                               wanted.empty() ? join(labs, " and ") : wanted),
                   columns);
  }
  layout.column = columns.front();
  const std::string& title = table.header()[layout.column].text;
  if (layout.is_guessed && has_any(title, {" quiz", " exam ", " test ", " midterm ", " survey ",
                                           " reading ", " report ", " klausur "}))
    ask_for_column(table,
                   fmt::format("\"{}\" names the lab, but may be other work", one_line(title)), {});
}

// Nothing, if the file is of a kind that states none.
std::optional<std::string> stated_maximum(const Table& table, const GradebookLayout& layout) {
  const std::string& title = table.header()[layout.column].text;
  if (layout.first_student > 0)
    return table.at(std::min(layout.first_student, table.rows().size()) - 1, layout.column);
  if (maximum_column(table) == layout.column + 1) {
    const auto cells = cells_in(table, layout.column + 1);
    const auto is_like_first = [&](const std::string& cell) {
      return number_in(cell) == number_in(*cells.begin());
    };
    if (!std::ranges::all_of(cells, is_like_first))
      throw std::invalid_argument("its rows differ in their maximum");
    return cells.empty() ? "" : *cells.begin();
  }
  static const std::regex in_title(
      R"((?:/|out of|max\.?:?|pts:) *(\d[\d.,]*)|(\d[\d.,]*) *(?:pts|points))", std::regex::icase);
  const std::string start = title.substr(0, 300);
  if (std::smatch found; std::regex_search(start, found, in_title))
    return found.str(1) + found.str(2);
  return layout.origin == Origin::canvas && is_assignment(title) ? std::optional("") : std::nullopt;
}

double checked_maximum(const std::string& text) {
  if (!(number_in(text) > 0)) {
    throw std::invalid_argument(fmt::format(
        "{} stands where the column's maximum belongs, so the scale is not known. Export it again, "
        "or write a plain number above 0 there",
        text.empty() ? "nothing" : '"' + one_line(text) + '"'));
  }
  const auto mark = text.find_first_of(".,");
  if (mark != std::string::npos && text.size() - mark == 4 && is_number(text.substr(mark + 1))) {
    throw std::invalid_argument(fmt::format(
        "its maximum, {}, could have a decimal or a thousands mark. Write it with none", text));
  }
  return *number_in(text);
}

char decimal_mark_of(const Table& table) {
  for (const TableRow& row : table.rows()) {
    for (const TableCell& cell : row) {
      const auto mark = cell.text.find_last_of(".,");
      const bool has_decimals = mark != std::string::npos && cell.text.size() - mark <= 3;
      if (has_decimals && number_in(cell.text)) return cell.text[mark];
    }
  }
  return table.separator() == ';' ? ',' : '.';
}

}  // namespace

std::string trailing_digits(const std::string& text) {
  return text.substr(text.find_last_not_of("0123456789") + 1);
}

GradebookLayout layout_of(const Table& table, const std::vector<std::string>& labs,
                          const std::string& wanted) {
  GradebookLayout layout{.decimal_mark = decimal_mark_of(table)};
  const auto only = [&](std::initializer_list<const char*> parts) -> std::optional<std::size_t> {
    const Columns columns = titled(table, [&](const auto& title) { return has_any(title, parts); });
    return columns.empty() ? std::nullopt : std::optional(columns.back());
  };
  if (const auto id_column = canvas_id_column(table)) {
    layout.origin = Origin::canvas;
    layout.id_column = *id_column;
    constexpr std::size_t most_settings = 2;  // the posting policy, and the points possible
    while (layout.first_student < std::min(most_settings, table.rows().size()) &&
           table.at(layout.first_student, *id_column).empty())
      ++layout.first_student;
  } else if (has_participants(table)) {
    layout.origin = Origin::moodle;
    layout.feedback_column =
        only({" feedback", " kommentar", " commentaires de ", " retroalimenta"});
  }
  layout.github_column = only({" github user", " github login ", " github name "});
  find_column(table, labs, wanted, layout);
  if (const auto maximum = stated_maximum(table, layout))
    layout.maximum = checked_maximum(*maximum);
  return layout;
}

}  // namespace warpcamp

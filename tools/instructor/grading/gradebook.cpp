#include "instructor/grading/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "common/status.hpp"
#include "common/text.hpp"
#include "instructor/grading/names.hpp"
#include "instructor/grading/rubric.hpp"

namespace warpcamp {
namespace {

constexpr std::size_t canvas_id_column = 1;

std::string trailing_digits(const std::string& text) {
  return text.substr(text.find_last_not_of("0123456789") + 1);
}

// Canvas puts the assignment's number after its title: "Lab 2 (4711)".
std::string without_assignment_number(const std::string& title) {
  if (!title.ends_with(')')) return title;
  const std::string ending = '(' + trailing_digits(title.substr(0, title.size() - 1)) + ')';
  return title.ends_with(ending) ? title.substr(0, title.size() - ending.size()) : title;
}

// The later of a point and a comma is the decimal mark: 1,000.50 and 1.000,50 are the same.
std::optional<double> number_in(std::string text) {
  const auto mark = text.find_last_of(".,");
  const std::string fraction = mark == std::string::npos ? "0" : text.substr(mark + 1);
  text = text.substr(0, mark);
  std::erase_if(text, [](char letter) { return letter == '.' || letter == ','; });
  constexpr std::size_t most_digits = 20;
  if (!is_number(text) || !is_number(fraction) || text.size() > most_digits) return {};
  return std::stod(text + '.' + fraction);
}

// Headers are translated, so the layout is told from the shape of the cells.
Origin origin_of(const Table& table) {
  const TableRow& header = table.header();
  const bool has_assignment = std::ranges::any_of(header, [](const TableCell& cell) {
    return without_assignment_number(cell.text) != cell.text;
  });
  const bool has_ids = is_number(table.at(table.rows().size() - 1, canvas_id_column));
  const bool has_id_title = name_key(header[canvas_id_column].text) == "id";
  if (has_id_title || (has_assignment && has_ids)) return Origin::canvas;

  // "Participant 17", in any language.
  std::map<std::string, std::size_t> rows_by_prefix;
  for (const TableRow& row : table.rows()) {
    const std::string& first = row.front().text;
    const std::size_t digits = trailing_digits(first).size();
    if (digits > 0 && digits < first.size())
      ++rows_by_prefix[first.substr(0, first.size() - digits)];
  }
  const bool are_participants =
      rows_by_prefix.size() == 1 && 2 * rows_by_prefix.begin()->second > table.rows().size();
  return are_participants ? Origin::moodle : Origin::plain;
}

std::string gradebook_text(const fs::path& file) {
  constexpr std::size_t most_megabytes = 8;
  if (read_file(file).starts_with("PK\3\4"))
    throw std::invalid_argument("it is a workbook. Save it as CSV UTF-8");
  std::string text = read_text(file);
  if (text.size() <= most_megabytes << 20) return text;
  throw std::invalid_argument(fmt::format("it is over {} MB", most_megabytes));
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& lab_id, const std::string& column) try
    : table_(gradebook_text(file)), origin_(origin_of(table_)) {
  const std::size_t rows = table_.rows().size();
  if (origin_ == Origin::canvas) {
    constexpr std::size_t most_settings = 2;  // the posting policy, and the points possible
    while (first_student_ < most_settings &&
           table_.at(std::min(first_student_, rows - 1), canvas_id_column).empty()) {
      ++first_student_;
    }
  }
  column_ = find_column(lab_id, column);
  find_maximum();

  for (std::size_t row = first_student_; row < rows; ++row) {
    if (origin_ == Origin::canvas) rows_by_id_.emplace(table_.at(row, canvas_id_column), row);
    if (origin_ == Origin::moodle) rows_by_id_.emplace(trailing_digits(table_.at(row, 0)), row);
    std::set<std::string> keys;
    for (std::size_t at = 0; at < column_; ++at) {
      const std::string& cell = table_.at(row, at);
      keys.insert(
          {name_key(cell), name_key(cell.substr(0, cell.find('@'))), join(plain_words(cell), "")});
      if (at > 0)
        keys.insert(name_key(table_.at(row, at - 1) + ' ' + cell));  // first and last name
    }
    keys.erase("");
    for (const std::string& key : keys) rows_by_name_.emplace(key, row);
  }
} catch (const std::invalid_argument& error) {
  throw misuse("Cannot fill in {}: {}.", display_path(file), error.what());
}

// In Moodle's worksheet the maximum grade is in every row, and the grade is just before it.
std::optional<std::size_t> Gradebook::maximum_column() const {
  constexpr std::size_t earliest = 3;  // after the participant, the name and the grade
  for (std::size_t column = earliest; origin_ == Origin::moodle && column < table_.header().size();
       ++column) {
    const std::string& first = table_.at(0, column);
    bool is_same = number_in(first) > 0 && number_in(table_.at(0, column + 1)) != number_in(first);
    for (std::size_t row = 0; row < table_.rows().size(); ++row) {
      const bool is_participant = !trailing_digits(table_.at(row, 0)).empty();
      is_same &= !is_participant || table_.at(row, column) == first;
    }
    // Its title is the grade's with a word added, or has a word for the most: Bestwertung.
    const std::string title = join(plain_words(table_.header()[column].text), "");
    const std::string before = join(plain_words(table_.header()[column - 1].text), "");
    if (is_same && (contains(title, before) || contains(title, "max") || contains(title, "best"))) {
      return column;
    }
  }
  return {};
}

std::size_t Gradebook::find_column(const std::string& lab_id, const std::string& wanted) const {
  const TableRow& header = table_.header();
  const auto where = [&](const std::function<bool(const std::string&)>& suits) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 1; column < header.size(); ++column) {
      if (suits(header[column].text)) columns.push_back(column);
    }
    return columns;
  };
  const auto spaced = [](const std::string& text) {
    return ' ' + join(plain_words(text), " ") + ' ';
  };

  std::vector<std::size_t> columns;
  if (!wanted.empty()) {
    columns = where([&](const std::string& title) {
      return spaced(title) == spaced(wanted) ||
             spaced(without_assignment_number(title)) == spaced(wanted);
    });
    for (std::size_t column = 1; column < header.size(); ++column) {
      if (columns.empty() && wanted == std::to_string(column + 1)) columns = {column};
    }
  } else {
    columns =
        where([&](const std::string& title) { return contains(spaced(title), spaced(lab_id)); });
    if (const auto maximum = maximum_column(); maximum && columns.empty()) columns = {*maximum - 1};
    if (columns.empty()) {
      columns = where([&](const std::string& title) {
        return contains(" grade | score | points ", spaced(title));
      });
    }
  }
  if (columns.size() == 1) return columns.front();

  std::vector<std::string> titles;
  for (const std::size_t column :
       columns.empty() ? where([](const auto&) { return true; }) : columns) {
    titles.push_back(fmt::format("{} \"{}\"", column + 1, one_line(header[column].text)));
  }
  throw std::invalid_argument(fmt::format(
      "{} column is for \"{}\". Give --column the title or the number of one of these: {}",
      columns.empty() ? "no" : "more than one", wanted.empty() ? lab_id : wanted,
      join(titles, ", ")));
}

void Gradebook::find_maximum() {
  std::string text;
  if (first_student_ > 0)
    text = table_.at(std::min(first_student_, table_.rows().size()) - 1, column_);
  if (maximum_column() == column_ + 1) text = table_.at(0, column_ + 1);
  if (!text.empty() && !number_in(text)) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" stands where the column's maximum belongs. Write a plain number there, or nothing",
        one_line(text)));
  }
  if (!(number_in(text) > 0)) return;
  const auto mark = text.find_first_of(".,");
  if (mark != std::string::npos && text.size() - mark == 4 && is_number(text.substr(mark + 1))) {
    throw std::invalid_argument(fmt::format(
        "its maximum, {}, could have a decimal or a thousands mark. Write it with none", text));
  }
  maximum_ = number_in(text);
}

std::vector<std::size_t> Gradebook::rows_of(const Submission& submission) const {
  // A number is certain, so a namesake is never taken in its place. But Moodle's participant
  // numbers are only in its worksheet, and mean nothing in any other file.
  const bool by_id = submission.origin == origin_ && !submission.id.empty();
  const auto [first, last] = by_id ? rows_by_id_.equal_range(submission.id)
                                   : rows_by_name_.equal_range(name_key(submission.name));
  std::vector<std::size_t> rows;
  for (auto entry = first; entry != last; ++entry) rows.push_back(entry->second);
  return rows;
}

std::string Gradebook::row_name(std::size_t row) const {
  return one_line(trimmed(table_.at(row, 0) + ' ' + (column_ > 1 ? table_.at(row, 1) : "")));
}

bool Gradebook::has_decimal_commas() const {
  for (const TableRow& row : table_.rows()) {
    for (const TableCell& cell : row) {
      const auto mark = cell.text.find_last_of(".,");
      const bool has_decimals = mark != std::string::npos && cell.text.size() - mark <= 3;
      if (has_decimals && number_in(cell.text)) return cell.text[mark] == ',';
    }
  }
  return table_.separator() == ';';
}

FilledGradebook Gradebook::fill(const std::vector<Submission>& submissions,
                                const Grades& grades) const {
  std::vector<std::string> notes = {
      fmt::format("The scores are in its column \"{}\"{}.", one_line(table_.header()[column_].text),
                  maximum_ ? ", out of " + points_text(*maximum_) : "")};
  std::map<std::size_t, int> claims;
  for (const Submission& submission : submissions) {
    for (const std::size_t row : rows_of(submission)) ++claims[row];
  }

  const char decimal_mark = has_decimal_commas() ? ',' : '.';
  std::map<std::size_t, std::string> cells;
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    const Grade& grade = grades.students.at(i);
    const auto rows = rows_of(submissions[i]);
    if (rows.size() != 1 || claims[rows.front()] > 1) {
      notes.push_back(fmt::format("{} was not entered: {}.", grade.student,
                                  rows.empty()      ? "no row matches"
                                  : rows.size() > 1 ? "several rows match"
                                                    : "another submission matches the same row"));
    } else if (grade.score) {
      const double points = *grade.score / grades.max_score * maximum_.value_or(grades.max_score);
      std::string& cell = cells[rows.front()] = points_text(points);
      std::ranges::replace(cell, '.', decimal_mark);
      const std::string& old = table_.at(rows.front(), column_);
      if (!old.empty() && number_in(old) != number_in(cell)) {
        notes.push_back(
            fmt::format("{} had {}, and now has {}.", grade.student, one_line(old), cell));
      }
    }
  }
  for (std::size_t row = first_student_; row < table_.rows().size(); ++row) {
    if (!claims.contains(row)) notes.push_back(row_name(row) + " has no submission.");
  }
  return {table_.with_column(column_, cells), notes};
}

}  // namespace warpcamp

#include "instructor/grading/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/status.hpp"
#include "common/text.hpp"
#include "instructor/grading/gradebook.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

constexpr std::string_view titles =
    "student,id,lab,days_late,extension,excused,score,add,comment,gradebook_name";

std::string title_key(const std::string& title) { return join(plain_words(title), ""); }

class OverrideRow {
 public:
  OverrideRow(const Table& table, std::size_t row) {
    for (std::size_t column = 0; column < std::max(table.header().size(), table.rows()[row].size());
         ++column) {
      const std::string title = column < table.header().size() ? table.header()[column].text : "";
      const std::string& cell = table.at(row, column);
      if (cell.empty()) continue;
      const auto known = split(titles, ',');
      if (std::ranges::count(known, title_key(title), title_key) == 0 ||
          !cells_.emplace(title_key(title), cell).second) {
        throw std::invalid_argument(
            fmt::format("\"{}\" stands under \"{}\", and the columns are {}, each once",
                        one_line(cell), one_line(title), join(known, ", ")));
      }
    }
  }

  bool decides_anything() const {
    return cells_.size() > cells_.count("student") + cells_.count("id") + cells_.count("lab");
  }

  Override read() const {
    Override result{text("student"), without_zero_decimals(text("id")),
                    join(plain_words(text("lab")), "-"), number("days_late")};
    const auto is_extended = is_number(text("extension")) ? std::nullopt : answer("extension");
    if (is_extended != false) result.extension = is_extended ? INFINITY : number("extension");
    if (!answer("excused")) refuse("excused", "yes or no");
    result.excused = *answer("excused");
    result.score = number("score");
    result.add = number("add", true).value_or(0);
    result.comment = one_line(text("comment"), 2000);
    if (contains(result.comment, "\uFFFD"))
      refuse("comment", "UTF-8 of up to 2,000 bytes. Save the file as CSV UTF-8");
    result.listed_as = without_zero_decimals(text("gradebook_name"));
    return result;
  }

 private:
  std::string text(const char* title) const {
    const auto cell = cells_.find(title_key(title));
    return cell == cells_.end() ? "" : cell->second;
  }

  [[noreturn]] void refuse(const char* title, const char* wanted) const {
    throw std::invalid_argument(fmt::format("{} has \"{}\" under {}, which takes {}",
                                            one_line(text("student") + text("id")),
                                            one_line(text(title)), title, wanted));
  }

  std::optional<bool> answer(const char* title) const {
    const std::string word = ' ' + name_key(text(title)) + ' ';
    if (contains(" yes y x ex true 1 ja wahr oui vrai si ", word)) return true;
    if (text(title).empty() || contains(" no n false 0 nein falsch non faux ", word)) return false;
    return {};
  }

  std::optional<double> number(const char* title, bool has_sign = false) const {
    std::string cell = text(title);
    if (cell.empty()) return {};
    replace_all(cell, "\u2212", "-");
    const bool is_negative = has_sign && cell.starts_with('-');
    const auto value = number_in(cell.substr(is_negative || cell.starts_with('+') ? 1 : 0));
    if (!value ||
        std::ranges::count_if(cell, [](char each) { return each == '.' || each == ','; }) > 1)
      refuse(title, "a plain number");
    return is_negative ? -*value : *value;
  }

  std::map<std::string, std::string> cells_;
};

std::size_t student_meant_by(const Override& row, std::vector<Grade>& students,
                             const Gradebook* gradebook) {
  const auto those_who = [&](const auto& suits) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < students.size(); ++i) {
      if (suits(students[i]) &&
          (row.id.empty() || students[i].id.empty() || row.id == students[i].id))
        found.push_back(i);
    }
    return found;
  };
  auto found = those_who([&](const Grade& each) {
    return row.student.empty() ? !row.id.empty() && row.id == each.id : row.student == each.student;
  });
  if (found.empty())
    found = those_who([&](const Grade& each) {
      return are_same_name(row.student, each.student) || are_same_name(row.student, each.name);
    });

  Grade listed{.student = one_line(row.student),
               .id = row.id,
               .listed_as = row.id.empty() ? row.student : row.id};
  const auto rows = gradebook != nullptr ? gradebook->rows_of(listed) : std::vector<std::size_t>();
  if (found.empty() && !rows.empty() &&
      (row.student.empty() || rows == gradebook->rows_of({.listed_as = row.student}))) {
    found = those_who([&](const Grade& each) { return gradebook->rows_of(each) == rows; });
    if (found.empty()) {
      listed.student = gradebook->name_of(listed);
      students.push_back(listed);
      return students.size() - 1;
    }
  }
  if (found.size() == 1) return found.front();
  throw misuse(
      "overrides.csv has a row for \"{}\", which fits {}. Write the student and the id as "
      "grades.csv or the gradebook does.",
      one_line(trimmed(row.student + ' ' + row.id)), found.empty() ? "nobody" : "several students");
}

}  // namespace

std::vector<Override> load_overrides(const fs::path& file, const std::vector<Lab>& labs) try {
  const std::string text = table_text(file);
  if (trimmed(text).find_first_of("\r\n") == std::string::npos)
    return {};  // All its rows are deleted.
  const Table table(text);
  std::vector<Override> overrides;
  for (std::size_t index = 0; index < table.rows().size(); ++index) {
    const OverrideRow row(table, index);
    if (!row.decides_anything()) continue;
    std::string& lab = overrides.emplace_back(row.read()).lab;
    if (!lab.empty() && std::ranges::count(labs, lab, &Lab::id) == 0)
      throw std::invalid_argument(
          fmt::format("\"{}\" is not a lab of this assignment", one_line(lab)));
    if (labs.size() == 1) lab.clear();
  }
  return overrides;
} catch (const std::invalid_argument& error) {
  throw misuse("Cannot use {}: {}.", display_path(file), error.what());
}

std::string blank_overrides(const std::vector<Grade>& students) {
  // By this mark a spreadsheet knows that the file is UTF-8.
  std::string text = fmt::format("\uFEFF{}\n", titles);
  for (const Grade& each : students)
    text += fmt::format("{},{},,,,,,,,\n", text_cell(each.student), text_cell(each.id));
  return text;
}

std::vector<std::vector<Override>> assign_overrides(const std::vector<Override>& overrides,
                                                    std::vector<Grade>& students,
                                                    const Gradebook* gradebook) {
  std::vector<std::vector<Override>> assigned(students.size());
  for (const Override& row : overrides) {
    const std::size_t index = student_meant_by(row, students, gradebook);
    assigned.resize(students.size());
    if (std::ranges::count(assigned[index], row.lab, &Override::lab) > 0)
      throw misuse("overrides.csv has two rows for {}. Merge them.", students[index].student);
    assigned[index].push_back(row);
    if (!row.listed_as.empty()) students[index].listed_as = row.listed_as;
  }
  return assigned;
}

}  // namespace warpcamp

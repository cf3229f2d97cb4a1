#include "instructor/grading/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/text/unicode.hpp"
#include "instructor/grading/names.hpp"
#include "instructor/grading/rubric.hpp"

namespace warpcamp {
namespace {

constexpr std::string_view comment_start = "<pre>Warpcamp\n";

// Moodle takes a comment for HTML. In ASCII, it suits a file of any encoding.
std::string as_comment(std::string_view text) {
  std::string markup(comment_start);
  while (!text.empty()) {
    const Character next = first_character(text);
    const bool is_plain = next.code < 127 && !contains("<>&\"", text.substr(0, 1));
    markup += is_plain ? std::string(1, text.front())
                       : fmt::format("&#{};", static_cast<unsigned>(next.code));
    text.remove_prefix(next.bytes);
  }
  return markup + "</pre>";
}

}  // namespace

std::string Gradebook::cell_for(const Grade& grade, double max_score) const {
  if (grade.excused) return layout_.origin == Origin::canvas ? "EX" : "";
  if (!grade.score) return {};
  std::string cell = points_text(*grade.score / max_score * layout_.maximum.value_or(max_score));
  std::ranges::replace(cell, '.', layout_.decimal_mark);
  return cell;
}

bool Gradebook::is_others(std::size_t row, const Grade* grade, const std::string& ours) const {
  const std::string& old = table_.at(row, layout_.column);
  const auto number = number_in(old);
  if (old.empty() || old == "-" || old == ours) return false;
  return !number || grade == nullptr ||
         (number != number_in(ours) && std::ranges::count(grade->entered, *number) == 0);
}

FilledGradebook Gradebook::fill(Grades& grades, const std::vector<std::string>& feedback,
                                bool overwrite) const {
  const std::string title = one_line(table_.header()[layout_.column].text);
  std::multimap<std::size_t, const Grade*> claims;
  for (const Grade& grade : grades.students) {
    for (const std::size_t row : rows_of(grade)) claims.emplace(row, &grade);
  }
  std::size_t filled_by_others = 0;
  std::vector<std::string> absent;
  for (std::size_t row = layout_.first_student; row < table_.rows().size(); ++row) {
    const Grade* grade = claims.contains(row) ? claims.find(row)->second : nullptr;
    filled_by_others +=
        is_others(row, grade, grade != nullptr ? cell_for(*grade, grades.max_score) : "") ? 1 : 0;
    if (grade == nullptr) absent.push_back(row_name(row) + " has no submission.");
  }
  if (layout_.is_guessed && !overwrite &&
      2 * filled_by_others > table_.rows().size() - layout_.first_student) {
    return {table_.with({}),
            {fmt::format("Nothing was entered: \"{}\" has most of its scores already, so it may be "
                         "other work. Name the column with --column.",
                         title)},
            false};
  }

  FilledGradebook filled{
      .notes = {fmt::format("The scores are in its column \"{}\", out of {}.", title,
                            points_text(layout_.maximum.value_or(grades.max_score)))}};
  const auto leave_out = [&](const std::string& name, const std::string& reason) {
    filled.notes.push_back(fmt::format("{} was not entered: {}.", name, reason));
    filled.is_complete = false;
  };
  Table::Changes changes;
  for (std::size_t i = 0; Grade& grade : grades.students) {
    const std::string comment = as_comment(feedback.at(i++));
    const std::string cell = cell_for(grade, grades.max_score);
    const auto [rows, doubt] = match(grade);
    if (rows.empty()) leave_out(grade.student, doubt);
    for (const std::size_t row : rows) {
      const std::string& old = table_.at(row, layout_.column);
      if (claims.count(row) > 1) {
        leave_out(grade.student, "another submission matches the same row");
      } else if (cell.empty()) {
        if (!old.empty())
          filled.notes.push_back(
              fmt::format("{} has no score, and keeps {}.", row_name(row), one_line(old)));
      } else if (is_others(row, &grade, cell) && !overwrite) {
        leave_out(row_name(row),
                  fmt::format("somebody else's {} stays, where --overwrite would put {}",
                              one_line(old), cell));
      } else {
        const bool is_same = number_in(old) ? number_in(old) == number_in(cell) : old == cell;
        if (!is_same) changes[{row, layout_.column}] = cell;
        if (!is_same && !old.empty())
          filled.notes.push_back(
              fmt::format("{} had {}, and now has {}.", row_name(row), one_line(old), cell));
        if (const auto number = number_in(cell);
            number && !is_same && std::ranges::count(grade.entered, *number) == 0)
          grade.entered.push_back(*number);
        if (!layout_.feedback_column) continue;
        const std::string& said = table_.at(row, *layout_.feedback_column);
        if (said.empty() || said.starts_with(trimmed(comment_start)) || overwrite)
          changes[{row, *layout_.feedback_column}] = comment;
      }
    }
  }
  append(filled.notes, absent);
  filled.text = table_.with(changes);
  return filled;
}

}  // namespace warpcamp

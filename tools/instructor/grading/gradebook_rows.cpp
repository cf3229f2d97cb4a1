// Which row of a gradebook is whose.
#include "instructor/grading/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/status.hpp"
#include "common/text.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

std::vector<std::size_t> rows_at(const std::multimap<std::string, std::size_t>& index,
                                 const std::string& key) {
  std::vector<std::size_t> rows;
  for (auto [entry, last] = index.equal_range(key); entry != last; ++entry)
    rows.push_back(entry->second);
  return rows;
}

bool has_all_words(const std::string& whole, const std::string& part) {
  const auto words = plain_words(whole);
  return std::ranges::all_of(plain_words(part), [&](const std::string& word) {
    return std::ranges::count(words, word) > 0;
  });
}

bool starts_with_any(const std::string& word, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return word.starts_with(start); });
}

// "3 days 2 hours late", in English, German, French, Spanish, Portuguese, Italian or Dutch.
std::optional<double> days_in(const std::string& status) {
  const auto words = plain_words(status);
  const auto says_late = [](const std::string& word) {
    return contains(" late spat retard tarde retraso atraso atrasado ritardo laat ",
                    ' ' + word + ' ');
  };
  if (std::ranges::none_of(words, says_late)) return {};
  double days = 0;
  bool has_begun_another = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const double count = number_in(words[i]).value_or(0);
    const bool is_days =
        starts_with_any(words[i + 1], {"day", "tag", "jour", "dia", "giorn", "dag"});
    const bool is_years = starts_with_any(words[i + 1], {"year", "jahr", "an", "jaar"});
    days += count * (is_days ? 1 : is_years ? 365 : 0);
    has_begun_another |= count > 0 && !is_days && !is_years;
  }
  return days + (has_begun_another ? 1 : 0) > 0 ? std::optional(days + (has_begun_another ? 1 : 0))
                                                : std::nullopt;
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::vector<std::string>& labs,
                     const std::string& column) try
    : table_(table_text(file)), layout_(layout_of(table_, labs, column)) {
  for (std::size_t row = layout_.first_student; row < table_.rows().size(); ++row) {
    const std::string id = without_zero_decimals(table_.at(row, layout_.id_column));
    if (layout_.origin != Origin::plain)
      rows_by_id_.emplace(layout_.origin == Origin::moodle ? trailing_digits(id) : id, row);
    std::set<std::string> keys;
    for (std::size_t at = 0; at < layout_.column; ++at) {
      const std::string cell = without_zero_decimals(table_.at(row, at));
      keys.insert(
          {name_key(cell), name_key(cell.substr(0, cell.find('@'))), join(plain_words(cell), "")});
      if (at == 0) continue;
      const std::string both = table_.at(row, at - 1) + ' ' + cell;  // first and last name
      keys.insert({name_key(both), join(plain_words(both), "")});
    }
    keys.erase("");
    for (const std::string& key : keys) rows_by_name_.emplace(key, row);
  }
} catch (const std::invalid_argument& error) {
  throw misuse("Cannot fill in {}: {}.", display_path(file), error.what());
}

// A team's folder has the group's number, which is some participant's as well.
Gradebook::Match Gradebook::match_in_moodle(const Grade& student) const {
  Match team;
  for (const std::size_t row : rows_at(rows_by_name_, name_key(student.name))) {
    for (std::size_t column = 2; column < layout_.column; ++column) {
      const bool is_group = starts_with_any(name_key(table_.header()[column].text),
                                            {"group", "grup", "groep", "team"});
      if (is_group && are_same_name(table_.at(row, column), student.name)) team.rows.push_back(row);
    }
  }
  if (!team.rows.empty()) return team;
  const auto rows = rows_at(rows_by_id_, student.id);
  if (rows.size() != 1) return {{}, rows.empty() ? "no row matches" : "several rows match"};
  const std::string& listed = table_.at(rows.front(), 1);
  const bool is_anonymous = has_all_words(table_.at(rows.front(), 0), student.name) ||
                            are_same_name(table_.at(rows.front(), 0), student.name + student.id);
  if (is_anonymous || has_all_words(listed, student.name) || has_all_words(student.name, listed))
    return {rows};
  return {{}, fmt::format("participant {} is {}", student.id, one_line(listed))};
}

// GitHub Classroom calls a repository ASSIGNMENT-USER, and either may have hyphens of its own.
Gradebook::Match Gradebook::match_on_github(const std::string& repository) const {
  Match best{{}, "no GitHub user name matches"};
  std::size_t longest = 0;
  for (std::size_t row = layout_.first_student; row < table_.rows().size(); ++row) {
    const std::string user = '-' + join(plain_words(table_.at(row, *layout_.github_column)), "-");
    if (user.size() < longest || !('-' + join(plain_words(repository), "-")).ends_with(user))
      continue;
    best = user.size() == longest ? Match{{}, "several rows match"} : Match{{row}};
    longest = user.size();
  }
  return best;
}

Gradebook::Match Gradebook::match(const Grade& student) const {
  std::vector<std::size_t> rows;
  if (!student.listed_as.empty()) {
    rows = rows_at(rows_by_id_, student.listed_as);
    if (rows.empty()) rows = rows_at(rows_by_name_, name_key(student.listed_as));
  } else if (student.origin == Origin::clone && layout_.github_column) {
    return match_on_github(student.name);
  } else if (student.origin != layout_.origin || student.id.empty()) {
    // Moodle's participant numbers are only in its worksheet, and mean nothing in any other file.
    rows = rows_at(rows_by_name_, name_key(student.name));
  } else if (layout_.origin == Origin::moodle) {
    return match_in_moodle(student);
  } else {
    rows = rows_at(rows_by_id_, student.id);  // A namesake is never taken in a number's place.
  }
  if (rows.size() == 1) return {rows};
  return {{}, rows.empty() ? "no row matches" : "several rows match"};
}

std::vector<std::size_t> Gradebook::rows_of(const Grade& student) const {
  return match(student).rows;
}

std::string Gradebook::row_name(std::size_t row) const {
  if (layout_.origin == Origin::moodle && layout_.column > 2) return one_line(table_.at(row, 1));
  const bool has_two_parts =
      layout_.origin == Origin::canvas ? layout_.id_column == 2 : layout_.column > 1;
  return one_line(trimmed(table_.at(row, 0) + ' ' + (has_two_parts ? table_.at(row, 1) : "")));
}

std::string Gradebook::name_of(const Grade& student) const {
  std::vector<std::string> names;
  for (const std::size_t row : rows_of(student)) names.push_back(row_name(row));
  return join(names, "; ");
}

std::optional<double> Gradebook::days_late(const Grade& student) const {
  const auto rows = rows_of(student);
  for (std::size_t column = 2;
       layout_.origin == Origin::moodle && !rows.empty() && column < layout_.column; ++column) {
    // The status has several parts, such as the date of an extension.
    for (const std::string& part : split(table_.at(rows.front(), column), '-')) {
      if (const auto days = days_in(part)) return days;
    }
  }
  return {};
}

}  // namespace warpcamp

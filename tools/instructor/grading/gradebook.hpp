// The instructor's own export from Canvas or Moodle, or a class list, with one column to fill in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/grades.hpp"
#include "instructor/grading/submissions.hpp"
#include "instructor/grading/table.hpp"

namespace warpcamp {

struct FilledGradebook {
  std::string text;
  std::vector<std::string>
      notes;  ///< on everyone who is in the gradebook or the class, but not both
};

class Gradebook {
 public:
  /// `column` is a title or a number from 1, or empty to have it found. Throws a Refusal that names
  /// the cause if the file cannot be used.
  Gradebook(const fs::path& file, const std::string& lab_id, const std::string& column);

  /// `grades` has one student for each submission. The cell of one without a score is left alone.
  FilledGradebook fill(const std::vector<Submission>& submissions, const Grades& grades) const;

 private:
  std::size_t find_column(const std::string& lab_id, const std::string& wanted) const;
  std::optional<std::size_t> maximum_column() const;
  void find_maximum();
  std::vector<std::size_t> rows_of(const Submission& submission) const;
  std::string row_name(std::size_t row) const;
  bool has_decimal_commas() const;

  Table table_;
  Origin origin_ = Origin::plain;
  std::size_t first_student_ = 0;  ///< Canvas has rows of settings above
  std::size_t column_ = 0;
  std::optional<double> maximum_;
  std::multimap<std::string, std::size_t> rows_by_id_;
  std::multimap<std::string, std::size_t> rows_by_name_;
};

}  // namespace warpcamp

// The instructor's own export from Canvas or Moodle, or a class list, with one column to fill in.
// A score goes only where the row, the column and the scale are certain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/grades.hpp"
#include "instructor/grading/layout.hpp"

namespace warpcamp {

struct FilledGradebook {
  std::string text;
  std::vector<std::string> notes;
  bool is_complete = true;  ///< everyone's score is in it
};

class Gradebook {
 public:
  /// `column` is a title or a number from 1, or empty to have it found. Throws a Refusal that names
  /// the cause if the file cannot be used.
  Gradebook(const fs::path& file, const std::vector<std::string>& labs, const std::string& column);

  /// The rows that are the student's: one, or a whole team's. Empty if that is in doubt.
  std::vector<std::size_t> rows_of(const Grade& student) const;

  /// As the gradebook writes it; empty if the student has no rows.
  std::string name_of(const Grade& student) const;

  /// The days that have begun since the deadline, if Moodle's worksheet says that the file is late.
  std::optional<double> days_late(const Grade& student) const;

  /// Adds to each student's `entered`. `feedback` has a text for each. A cell that somebody else
  /// has filled stays, unless `overwrite`.
  FilledGradebook fill(Grades& grades, const std::vector<std::string>& feedback,
                       bool overwrite) const;

 private:
  struct Match {
    std::vector<std::size_t> rows;
    std::string doubt;
  };

  Match match(const Grade& student) const;
  Match match_in_moodle(const Grade& student) const;
  Match match_on_github(const std::string& repository) const;
  std::string row_name(std::size_t row) const;
  std::string cell_for(const Grade& grade, double max_score) const;
  bool is_others(std::size_t row, const Grade* grade, const std::string& ours) const;

  Table table_;
  GradebookLayout layout_;
  std::multimap<std::string, std::size_t> rows_by_id_;
  std::multimap<std::string, std::size_t> rows_by_name_;
};

}  // namespace warpcamp

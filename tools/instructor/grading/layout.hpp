// Where things are in a gradebook. Titles are translated, so much is told from the cells' shape.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/submissions.hpp"
#include "instructor/grading/table.hpp"

namespace warpcamp {

struct GradebookLayout {
  Origin origin = Origin::plain;
  std::size_t first_student = 0;  ///< Canvas has rows of settings above
  std::size_t id_column = 0;
  std::size_t column = 0;   ///< for the scores
  bool is_guessed = false;  ///< from a lab's id in its title
  std::optional<double> maximum;
  std::optional<std::size_t> feedback_column;  ///< Moodle's
  std::optional<std::size_t> github_column;
  char decimal_mark = '.';
};

/// `wanted` is a title or a number from 1, or empty to have the column found. Throws
/// std::invalid_argument if the column or its scale is in doubt.
GradebookLayout layout_of(const Table& table, const std::vector<std::string>& labs,
                          const std::string& wanted);

std::string trailing_digits(const std::string& text);

}  // namespace warpcamp

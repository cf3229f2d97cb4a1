// The pieces that the pages have in common.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "instructor/pages/html.hpp"

namespace warpcamp {

/// A row of headline figures, each under its label.
Html tiles_html(const std::vector<std::pair<std::string, std::string>>& figures);

/// A bar that fills `share` of its cell, with a dashed line at the share `mark`.
Html bar_html(double share, std::optional<double> mark = {});

/// A table of plain text whose first column holds students' names.
Html student_table(const std::vector<std::string>& headings,
                   const std::vector<std::vector<std::string>>& rows);

/// A titled box. A `long` one may break across printed pages.
Html card_html(const std::string& title, const std::string& subtitle, const Html& content,
               bool is_long = false);

}  // namespace warpcamp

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

/// To a file, by its path from the page.
Html link_html(const std::string& path, const std::string& words);

/// A titled box. A `long` one may break across printed pages.
Html card_html(const std::string& title, const std::string& subtitle, const Html& content,
               bool is_long = false);

struct RooflinePoint {
  std::string label;
  double intensity = 0;   ///< flops a byte
  double first_rate = 0;  ///< flops a second at the foot of the ladder
  double best_rate = 0;
};

/// Measured ceilings, in bytes and flops a second. Without an fp64 ceiling that one is 0.
struct Roof {
  double copy = 0;
  double fp32 = 0;
  double fp64 = 0;
};

/// A chart with logarithmic axes, so every intensity and rate must be above 0.
Html roofline_svg(const Roof& roof, std::vector<RooflinePoint> points);

}  // namespace warpcamp

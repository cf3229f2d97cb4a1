#pragma once

#include <string>
#include <vector>

#include "instructor/pages/html.hpp"

namespace warpcamp {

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

// Turns a lab's numbers into pictures for Review::draw. The numbers may come from wrong code, so
// NaN, infinity, constant and empty data all give a picture, never an error. In a build without
// libgd the picture is empty, and `check` says so instead of saving it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <warpcamp/lab/picture.hpp>

namespace warpcamp::harness {

/// A field of rows x cols values, with row 0 on top and the colour scale beneath. Values of both
/// signs diverge from white at 0 to blue and red; those that are not finite are green. A small
/// field is enlarged, with its values written in up to 8 x 8, and a big one reduced by averaging.
/// Throws std::length_error unless there are rows * cols values.
Picture heat_map(std::span<const double> values, std::size_t rows, std::size_t cols);

struct Curve {
  std::string name;  ///< for the legend, which leaves out a curve that has none
  std::vector<double> x, y;
  bool dots = false;  ///< marks the points instead of joining them
};

struct Axes {
  std::string x, y;  ///< their labels, in ASCII
  bool log_y = false;
};

/// A chart with ticks, labels and a legend. A point that cannot be placed leaves a gap.
/// Throws std::length_error if a curve's x and y differ in length.
Picture line_chart(const std::vector<Curve>& curves, const Axes& axes);

}  // namespace warpcamp::harness

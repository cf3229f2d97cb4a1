#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <warpcamp/lab/plot.hpp>

#include "checker/canvas.hpp"

namespace warpcamp::harness {
namespace {

class ColourScale {
 public:
  explicit ColourScale(std::span<const double> values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      low_ = std::min(low_, value);
      high_ = std::max(high_, value);
    }
    if (low_ > high_) low_ = high_ = 0;
    diverges_ = low_ < 0 && high_ > 0;
    if (diverges_) {
      high_ = std::max(high_, -low_);
      low_ = -high_;
    }
  }

  double low() const { return low_; }
  double high() const { return high_; }

  Colour of(double value) const {
    if (!std::isfinite(value)) return not_finite;
    const double half_range = high_ / 2 - low_ / 2;  // The whole range could overflow.
    return at(half_range > 0 ? (value / 2 - low_ / 2) / half_range : 0);
  }

  /// The colour that lies `share` of the way from low to high.
  Colour at(double share) const {
    const Stops& stops = diverges_ ? blue_to_red : dark_to_light;
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const auto stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    Colour colour{};
    for (std::size_t i = 0; i < colour.size(); ++i) {
      colour[i] = std::lround(std::lerp(stops[stop][i], stops[stop + 1][i], place - stop));
    }
    return colour;
  }

 private:
  using Stops = std::array<Colour, 5>;
  static constexpr Stops dark_to_light = {
      {{10, 10, 40}, {80, 30, 130}, {190, 60, 110}, {250, 145, 50}, {255, 245, 180}}};
  static constexpr Stops blue_to_red = {
      {{20, 50, 130}, {100, 160, 215}, {245, 245, 245}, {235, 130, 95}, {140, 15, 35}}};
  static constexpr Colour not_finite = {0, 220, 0};

  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
  bool diverges_ = false;
};

// The mean of the square of cells that starts at (top, left), as far as the field reaches.
double mean_of_square(std::span<const double> values, std::size_t cols, std::size_t top,
                      std::size_t left, std::size_t side) {
  const std::size_t bottom = std::min(top + side, values.size() / cols);
  const std::size_t right = std::min(left + side, cols);
  const double weight = 1.0 / static_cast<double>((bottom - top) * (right - left));
  double mean = 0;
  for (std::size_t row = top; row < bottom; ++row) {
    for (std::size_t col = left; col < right; ++col) mean += weight * values[row * cols + col];
  }
  return mean;
}

}  // namespace

Picture heat_map(std::span<const double> values, std::size_t rows, std::size_t cols) {
  constexpr std::size_t longest_side = 1024;
  constexpr int least_width = 320;  // room for the two numbers on the scale
  constexpr int least_labelled_dot = 128;
  constexpr int bar_height = 12;
  constexpr int gap = 6;
  if (values.size() != rows * cols) throw std::length_error("heat_map needs rows * cols values");
  if (values.empty()) rows = cols = 0;

  const std::size_t side = std::max({rows, cols, std::size_t{1}});
  const std::size_t cells_per_dot = (side + longest_side - 1) / longest_side;
  const int dot = static_cast<int>(std::max<std::size_t>(longest_side / side, 1));
  const int dots_down = static_cast<int>((rows + cells_per_dot - 1) / cells_per_dot);
  const int dots_across = static_cast<int>((cols + cells_per_dot - 1) / cells_per_dot);
  const int width = std::max(dots_across * dot, least_width);
  const int bar_top = dots_down * dot + gap;
  const int text_top = bar_top + bar_height + gap;

  const ColourScale scale(values);
  Canvas canvas(width, text_top + Canvas::text_height + gap);
  for (int y = 0; y < dots_down; ++y) {
    for (int x = 0; x < dots_across; ++x) {
      const double mean =
          mean_of_square(values, cols, y * cells_per_dot, x * cells_per_dot, cells_per_dot);
      canvas.fill(x * dot, y * dot, dot, dot, scale.of(mean));
      if (dot < least_labelled_dot) continue;
      canvas.write(x * dot + dot / 2, y * dot + (dot - Canvas::text_height) / 2,
                   fmt::format(" {:.2g} ", mean), Canvas::Align::centre);
    }
  }
  for (int x = 0; x < width; ++x)
    canvas.fill(x, bar_top, 1, bar_height, scale.at(x / (width - 1.0)));
  canvas.write(gap, text_top, fmt::format("{:.4g}", scale.low()));
  canvas.write(width - gap, text_top, fmt::format("{:.4g}", scale.high()), Canvas::Align::right);
  return std::move(canvas).finish();
}

}  // namespace warpcamp::harness

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <warpcamp/lab/plot.hpp>

#include "checker/canvas.hpp"
#include "checker/chart_axis.hpp"

namespace warpcamp::harness {
namespace {

int widest_label(const ChartAxis& axis) {
  int widest = 0;
  for (const auto& tick : axis.ticks()) widest = std::max(widest, Canvas::text_width(tick.label));
  return widest;
}

// The rectangle in which the data is drawn.
struct ChartFrame {
  static constexpr int gap = 10;
  static constexpr int width = 720;
  static constexpr int height = 480;
  static constexpr int top = Canvas::text_height + 3 * gap;
  static constexpr int bottom = top + height;

  ChartAxis x_axis;
  ChartAxis y_axis;
  int left = std::max(widest_label(y_axis), widest_label(x_axis) / 2) + 2 * gap;

  int x_at(double share) const { return left + static_cast<int>(std::lround(share * width)); }
  static int y_at(double share) { return bottom - static_cast<int>(std::lround(share * height)); }

  void draw_axes(Canvas& canvas, const Axes& axes) const {
    constexpr Colour grid = {225, 225, 225};
    int free_from = 0;  // Long labels are thinned out rather than overlap.
    for (const auto& [share, label] : x_axis.ticks()) {
      canvas.fill(x_at(share), top, 1, height, grid);
      canvas.fill(x_at(share), bottom, 1, gap / 2, Canvas::ink);
      if (x_at(share) - Canvas::text_width(label) / 2 < free_from) continue;
      canvas.write(x_at(share), bottom + gap, label, Canvas::Align::centre);
      free_from = x_at(share) + Canvas::text_width(label) / 2 + gap;
    }
    for (const auto& [share, label] : y_axis.ticks()) {
      canvas.fill(left, y_at(share), width, 1, grid);
      canvas.fill(left - gap / 2, y_at(share), gap / 2, 1, Canvas::ink);
      canvas.write(left - gap, y_at(share) - Canvas::text_height / 2, label, Canvas::Align::right);
    }
    canvas.fill(left, top, 1, height, Canvas::ink);
    canvas.fill(left, bottom, width + 1, 1, Canvas::ink);
    canvas.write(x_at(0.5), bottom + gap + Canvas::text_height, axes.x, Canvas::Align::centre);
    canvas.write(gap, gap, axes.y);
  }

  void draw_curve(Canvas& canvas, const Curve& curve, Colour colour) const {
    const auto across = [&](std::size_t i) { return x_axis.share(curve.x[i]); };
    const auto up = [&](std::size_t i) { return y_axis.share(curve.y[i]); };
    const auto has_place = [&](std::size_t i) { return !std::isnan(across(i) + up(i)); };
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      if (!has_place(i)) continue;
      if (curve.dots) {
        canvas.dot(x_at(across(i)), y_at(up(i)), colour);
      } else {
        const std::size_t from = i > 0 && has_place(i - 1) ? i - 1 : i;
        canvas.line(x_at(across(from)), y_at(up(from)), x_at(across(i)), y_at(up(i)), colour);
      }
    }
  }
};

}  // namespace

Picture line_chart(const std::vector<Curve>& curves, const Axes& axes) {
  constexpr int gap = ChartFrame::gap;
  constexpr int key_width = 24;
  constexpr auto palette = std::to_array<Colour>({{20, 100, 190},
                                                  {225, 95, 20},
                                                  {20, 150, 110},
                                                  {170, 70, 170},
                                                  {200, 160, 0},
                                                  {90, 90, 90},
                                                  {100, 190, 235},
                                                  {130, 70, 30}});

  std::vector<double> all_x;
  std::vector<double> all_y;
  int legend_width = 0;
  for (const auto& [name, x, y, dots] : curves) {
    if (x.size() != y.size()) throw std::length_error("a curve needs a y for each x");
    all_x.insert(all_x.end(), x.begin(), x.end());
    all_y.insert(all_y.end(), y.begin(), y.end());
    if (name.empty()) continue;
    legend_width = std::max(legend_width, 3 * gap + key_width + Canvas::text_width(name));
  }
  const ChartFrame frame{{all_x, false}, {all_y, axes.log_y}};
  Canvas canvas(frame.x_at(1) + std::max(legend_width, widest_label(frame.x_axis) / 2) + gap,
                ChartFrame::bottom + 2 * (Canvas::text_height + gap));
  frame.draw_axes(canvas, axes);

  // The legend stands to the right of the frame, where it hides no data.
  const int key_x = frame.x_at(1) + 2 * gap;
  int key_y = ChartFrame::top;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const Colour colour = palette[i % palette.size()];
    frame.draw_curve(canvas, curves[i], colour);
    if (curves[i].name.empty()) continue;
    if (curves[i].dots) {
      canvas.dot(key_x + key_width / 2, key_y, colour);
    } else {
      canvas.line(key_x, key_y, key_x + key_width, key_y, colour);
    }
    canvas.write(key_x + key_width + gap, key_y - Canvas::text_height / 2, curves[i].name);
    key_y += Canvas::text_height;
  }
  return std::move(canvas).finish();
}

}  // namespace warpcamp::harness

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <warpcamp/lab/plot.hpp>

#include "checker/canvas.hpp"
#include "checker/chart_axis.hpp"

namespace warpcamp::harness {
namespace {

std::vector<double> all_of_curves(const std::vector<Curve>& curves,
                                  std::vector<double> Curve::* coordinate) {
  std::vector<double> all;
  for (const Curve& curve : curves) {
    all.insert(all.end(), (curve.*coordinate).begin(), (curve.*coordinate).end());
  }
  return all;
}

int widest_label(const ChartAxis& axis) {
  int widest = 0;
  for (const auto& tick : axis.ticks()) widest = std::max(widest, Canvas::text_width(tick.label));
  return widest;
}

// The legend stands to the right of the frame, where it hides no data.
class LineChart {
 public:
  LineChart(const std::vector<Curve>& curves, const Axes& axes)
      : x_axis_(all_of_curves(curves, &Curve::x), false),
        y_axis_(all_of_curves(curves, &Curve::y), axes.log_y),
        left_(std::max(widest_label(y_axis_), widest_label(x_axis_) / 2) + 2 * gap),
        canvas_(left_ + width + right_margin(curves), bottom + 2 * line_height + gap) {
    draw_axes(axes);
    int legend_y = top;
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const Colour colour = palette[i % palette.size()];
      draw_curve(curves[i], colour);
      if (curves[i].name.empty()) continue;
      draw_key(curves[i], colour, legend_y);
      legend_y += line_height;
    }
  }

  Picture finish() && { return std::move(canvas_).finish(); }

 private:
  static constexpr int gap = 10;
  static constexpr int line_height = Canvas::text_height + gap;
  static constexpr int width = 720;
  static constexpr int height = 480;
  static constexpr int top = line_height + 2 * gap;
  static constexpr int bottom = top + height;
  static constexpr int key_width = 24;
  static constexpr int dot_radius = 3;
  static constexpr int half_letter = 7;
  static constexpr Colour grid = {225, 225, 225};
  static constexpr std::array<Colour, 8> palette = {{{20, 100, 190},
                                                     {225, 95, 20},
                                                     {20, 150, 110},
                                                     {170, 70, 170},
                                                     {200, 160, 0},
                                                     {90, 90, 90},
                                                     {100, 190, 235},
                                                     {130, 70, 30}}};

  int right_margin(const std::vector<Curve>& curves) const {
    int margin = widest_label(x_axis_) / 2;
    for (const Curve& curve : curves) {
      if (curve.name.empty()) continue;
      margin = std::max(margin, 3 * gap + key_width + Canvas::text_width(curve.name));
    }
    return margin + gap;
  }

  int x_at(double share) const { return left_ + static_cast<int>(std::lround(share * width)); }
  static int y_at(double share) { return bottom - static_cast<int>(std::lround(share * height)); }

  void draw_axes(const Axes& axes) {
    int free_from = 0;  // Long labels are thinned out rather than overlap.
    for (const auto& [share, label] : x_axis_.ticks()) {
      canvas_.fill(x_at(share), top, 1, height, grid);
      canvas_.fill(x_at(share), bottom, 1, gap / 2, Canvas::ink);
      if (x_at(share) - Canvas::text_width(label) / 2 < free_from) continue;
      canvas_.write(x_at(share), bottom + gap, label, Canvas::Align::centre);
      free_from = x_at(share) + Canvas::text_width(label) / 2 + gap;
    }
    for (const auto& [share, label] : y_axis_.ticks()) {
      canvas_.fill(left_, y_at(share), width, 1, grid);
      canvas_.fill(left_ - gap / 2, y_at(share), gap / 2, 1, Canvas::ink);
      canvas_.write(left_ - gap, y_at(share) - half_letter, label, Canvas::Align::right);
    }
    canvas_.fill(left_, top, 1, height, Canvas::ink);
    canvas_.fill(left_, bottom, width + 1, 1, Canvas::ink);
    canvas_.write(left_ + width / 2, bottom + gap + line_height, axes.x, Canvas::Align::centre);
    canvas_.write(gap, gap, axes.y);
  }

  void draw_curve(const Curve& curve, Colour colour) {
    bool pen_down = false;
    int last_x = 0;
    int last_y = 0;
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      const double across = x_axis_.share(curve.x[i]);
      const double up = y_axis_.share(curve.y[i]);
      if (std::isnan(across) || std::isnan(up)) {
        pen_down = false;
        continue;
      }
      const int x = x_at(across);
      const int y = y_at(up);
      if (curve.dots) {
        canvas_.disc(x, y, dot_radius, colour);
      } else {
        canvas_.line(pen_down ? last_x : x, pen_down ? last_y : y, x, y, colour);
      }
      pen_down = true;
      last_x = x;
      last_y = y;
    }
  }

  void draw_key(const Curve& curve, Colour colour, int y) {
    const int x = left_ + width + 2 * gap;
    if (curve.dots) {
      canvas_.disc(x + key_width / 2, y + half_letter, dot_radius, colour);
    } else {
      canvas_.line(x, y + half_letter, x + key_width, y + half_letter, colour);
    }
    canvas_.write(x + key_width + gap, y, curve.name);
  }

  ChartAxis x_axis_;
  ChartAxis y_axis_;
  int left_;
  Canvas canvas_;
};

}  // namespace

Picture line_chart(const std::vector<Curve>& curves, const Axes& axes) {
  for (const Curve& curve : curves) {
    if (curve.x.size() != curve.y.size()) throw std::length_error("a curve needs a y for each x");
  }
  return LineChart(curves, axes).finish();
}

}  // namespace warpcamp::harness

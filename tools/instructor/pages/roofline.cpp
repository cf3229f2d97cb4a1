#include "instructor/pages/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <numeric>

#include "engine/report/report.hpp"

namespace warpcamp {
namespace {

// Whole powers of ten, laid out between two positions in the picture.
struct LogAxis {
  int lowest = 0;
  int highest = 0;
  double from = 0;
  double to = 0;

  static LogAxis around(const std::vector<double>& values, double from, double to) {
    constexpr double margin = 1.5;
    const auto [least, most] = std::ranges::minmax(values);
    return {static_cast<int>(std::floor(std::log10(least / margin))),
            static_cast<int>(std::ceil(std::log10(most * margin))), from, to};
  }

  double least() const { return std::pow(10.0, lowest); }
  double operator()(double value) const {
    return std::lerp(from, to, (std::log10(value) - lowest) / (highest - lowest));
  }
};

struct LabelBox {
  static constexpr double height = 16;
  double left = 0;
  double right = 0;
  double middle = 0;

  bool overlaps(const LabelBox& other) const {
    return left < other.right && other.left < right && std::abs(middle - other.middle) < height;
  }
};

class RooflineChart {
 public:
  static constexpr double width = 960;
  static constexpr double height = 470;

  RooflineChart(const Roof& roof, const std::vector<RooflinePoint>& points) : roof_(roof) {
    const double ridge = roof.fp32 / roof.copy;
    std::vector<double> intensities = {ridge / 10, ridge * 3};
    std::vector<double> rates = {roof.fp32};
    for (const RooflinePoint& point : points) {
      intensities.push_back(point.intensity);
      rates.insert(rates.end(), {point.first_rate, point.best_rate});
    }
    x_ = LogAxis::around(intensities, 70, width - 30);
    rates.push_back(x_.least() * roof.copy);
    y_ = LogAxis::around(rates, height - 50, 15);
    if (roof.fp64 > 0) taken_.push_back({x_(roof.fp64 / roof.copy), x_.to, y_(roof.fp64)});
    for (const RooflinePoint& point : points) {
      for (const double rate : {point.first_rate, point.best_rate}) {
        taken_.push_back({x_(point.intensity) - 6, x_(point.intensity) + 6, y_(rate)});
      }
    }
  }

  Html axes() const {
    Html shapes;
    for (int power = x_.lowest; power <= x_.highest; ++power) {
      const double value = std::pow(10.0, power);
      shapes += html(
          R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text class="axis" x="{0:.1f}" y="{3}" text-anchor="middle">{4:g}</text>)",
          x_(value), y_.from, y_.to, y_.from + 22, value);
    }
    for (int power = y_.lowest; power <= y_.highest; ++power) {
      const double value = std::pow(10.0, power);
      shapes += html(
          R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text class="axis" x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4:g}</text>)",
          y_(value), x_.from, x_.to, x_.from - 8, value / 1e12);
    }
    shapes += html(
        R"(<text class="axis" x="{}" y="{}" text-anchor="middle">Floating-point operations for each byte of compulsory traffic</text>)",
        std::midpoint(x_.from, x_.to), height - 8);
    shapes += html(
        R"svg(<text class="axis" transform="translate(14 {}) rotate(-90)" text-anchor="middle">TFLOP/s</text>)svg",
        std::midpoint(y_.from, y_.to));
    return shapes;
  }

  Html roofs() const {
    const double ridge = roof_.fp32 / roof_.copy;
    const double foot = y_(x_.least() * roof_.copy);
    const auto outline =
        fmt::format("M{} {:.1f}L{:.1f} {:.1f}H{}", x_.from, foot, x_(ridge), y_(roof_.fp32), x_.to);
    Html shapes = html(R"(<path class="under" d="{0}V{1}H{2}Z"/><path class="roof" d="{0}"/>)",
                       outline, y_.from, x_.from);

    shapes += key_line(0, "Slope: copy", {{Metric::bytes_per_second, roof_.copy}});
    shapes += key_line(1, "Flat: fp32", {{Metric::flops_per_second, roof_.fp32}});
    if (roof_.fp64 > 0) {
      shapes += html(R"(<path class="roof lower" d="M{:.1f} {:.1f}H{}"/>)",
                     std::max(x_.from, x_(roof_.fp64 / roof_.copy)), y_(roof_.fp64), x_.to);
      shapes += key_line(2, "Dashed: fp64", {{Metric::flops_per_second, roof_.fp64}});
    }
    return shapes;
  }

  Html mark(const RooflinePoint& point) {
    const double x = x_(point.intensity);
    const double y = y_(point.best_rate);
    const LabelBox box = place_label(point.label, x, y);
    const bool on_right = box.left > x;
    return html(
        R"(<g class="point"><path class="leader" d="M{0:.1f} {2:.1f}V{1:.1f}L{3:.1f} {4:.1f}"/>)"
        R"(<circle class="start" cx="{0:.1f}" cy="{2:.1f}" r="4"/><circle cx="{0:.1f}" cy="{1:.1f}" r="4.5"/>)"
        R"(<text x="{3:.1f}" y="{4:.1f}" dx="{5}" dy="4" text-anchor="{6}">{7}</text></g>)",
        x, y, y_(point.first_rate), on_right ? box.left : box.right, box.middle, on_right ? 3 : -3,
        std::string(on_right ? "start" : "end"), point.label);
  }

 private:
  // In the corner above the slope, where no kernel can be.
  Html key_line(int line, const std::string& name, const Metrics& rate) const {
    return html(R"(<text x="{}" y="{}">{} {}</text>)", x_.from + 10, y_.to + 20 + 18 * line, name,
                rate_text(rate));
  }

  // The first free place below the point, where the roof does not cross it; failing that, above.
  LabelBox place_label(const std::string& label, double x, double y) {
    constexpr double letter_width = 8;
    constexpr double gap = 16;
    const double length = letter_width * static_cast<double>(label.size());
    const double left = x + gap + length < x_.to ? x + gap : x - gap - length;
    LabelBox box{left, left + length, y + LabelBox::height};
    const auto is_taken = [&] {
      return std::ranges::any_of(taken_,
                                 [&](const LabelBox& other) { return box.overlaps(other); });
    };
    while (is_taken()) box.middle += 2;
    if (box.middle > y_.from - LabelBox::height / 2) {
      box.middle = y - LabelBox::height;
      while (is_taken()) box.middle -= 2;
    }
    return taken_.emplace_back(box);
  }

  Roof roof_;
  LogAxis x_;
  LogAxis y_;
  std::vector<LabelBox> taken_;
};

}  // namespace

Html roofline_svg(const Roof& roof, std::vector<RooflinePoint> points) {
  RooflineChart chart(roof, points);
  Html shapes = chart.axes();
  shapes += chart.roofs();
  // From the top down, so that the labels keep the order of their points.
  std::ranges::stable_sort(points, std::greater{}, &RooflinePoint::best_rate);
  for (const RooflinePoint& point : points) shapes += chart.mark(point);
  return html(
      "<svg class=\"roofline\" viewBox=\"0 0 {} {}\" role=\"img\" "
      "aria-label=\"Roofline. The tables on this page hold its figures.\">{}</svg>\n",
      RooflineChart::width, RooflineChart::height, shapes);
}

}  // namespace warpcamp

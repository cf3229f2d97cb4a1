// The lab's own data: digits as a seven-segment display shows them, moved, slanted and noisy.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>

#include <warpcamp/lab/random.hpp>

namespace warpcamp::harness {

class Digits {
 public:
  static constexpr int side = 16;
  static constexpr int pixels = side * side;
  static constexpr int classes = 10;

  explicit Digits(Random& random)
      : label_(random.integers(0, classes - 1)),
        pose_(random.reals(-1, 1)),
        noise_(random.reals(0, 1)) {}

  int label(std::size_t sample) const { return label_(sample); }

  /// Element `index` of the images, which lie one after another. It runs from 0 to 1.
  double pixel(std::size_t index) const {
    const std::size_t sample = index / pixels;
    const auto pose = [&](int which) { return pose_(5 * sample + which); };
    const int row = static_cast<int>(index % pixels) / side;
    const int col = static_cast<int>(index % side);
    const double down = row - 7.5 - 1.5 * pose(0);
    const double right = col - 7.5 - 2 * pose(1) + 0.25 * pose(2) * down;
    const double half_width = 3 + 0.7 * pose(3);
    const double half_height = 5 + 0.7 * pose(4);

    double nearest = side * side;
    for (int s = 0; s < 7; ++s) {
      if ((lit[label(sample)] >> s & 1) == 0) continue;
      const Segment& segment = segments[s];
      const double x =
          right - std::clamp(right, segment.left * half_width, segment.right * half_width);
      const double y =
          down - std::clamp(down, segment.top * half_height, segment.bottom * half_height);
      nearest = std::min(nearest, x * x + y * y);
    }
    return 0.65 * std::clamp(1.4 - std::sqrt(nearest), 0.0, 1.0) + 0.35 * noise_(index);
  }

 private:
  struct Segment {
    int left, right, top, bottom;
  };
  // Clockwise from the top, and then the middle one.
  static constexpr std::array<Segment, 7> segments = {{{-1, 1, -1, -1},
                                                       {1, 1, -1, 0},
                                                       {1, 1, 0, 1},
                                                       {-1, 1, 1, 1},
                                                       {-1, -1, 0, 1},
                                                       {-1, -1, -1, 0},
                                                       {-1, 1, 0, 0}}};
  static constexpr std::array<int, classes> lit = {0b0111111, 0b0000110, 0b1011011, 0b1001111,
                                                   0b1100110, 0b1101101, 0b1111101, 0b0000111,
                                                   0b1111111, 0b1101111};

  std::function<int(std::size_t)> label_;
  std::function<double(std::size_t)> pose_;
  std::function<double(std::size_t)> noise_;
};

}  // namespace warpcamp::harness

// The network's input, turned back into a picture, with boxes on it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <warpcamp/lab/picture.hpp>

#include "reference.hpp"

namespace warpcamp::harness::detector {

/// Two copies of one image side by side: with every candidate, and with those that were kept.
class Drawing {
 public:
  Drawing(const float* image, Size size, const Box* boxes, const int* labels, const int* keep,
          int candidates)
      : panel_{zoom * size.height, zoom * size.width},
        picture_{static_cast<size_t>(panel_.height), static_cast<size_t>(2 * panel_.width + gap),
                 3} {
    for (const int panel : {0, 1}) paste(image, size, panel);
    for (int i = 0; i < candidates; ++i) {
      outline(boxes[i], labels[i], 0, 1);
      if (keep[i] != 0) outline(boxes[i], labels[i], 1, 3);
    }
  }

  const Picture& picture() const { return picture_; }

 private:
  static constexpr int zoom = 2;
  static constexpr int gap = 8;

  void set(int panel, int row, int col, const Colour& colour) {
    if (row < 0 || row >= panel_.height || col < 0 || col >= panel_.width) return;
    for (int k = 0; k < 3; ++k) {
      // Wrong code may have left NaN, which fmax turns into 0.
      picture_.at(row, panel * (panel_.width + gap) + col, k) =
          std::lround(255 * std::fmin(std::fmax(colour[k], 0), 1));
    }
  }

  void paste(const float* image, Size size, int panel) {
    for (int row = 0; row < panel_.height; ++row) {
      for (int col = 0; col < panel_.width; ++col) {
        const float* red = image + row / zoom * size.width + col / zoom;
        Colour colour;
        for (int k = 0; k < 3; ++k)
          colour[k] = red[k * pixels(size)] * channel_deviations[k] + channel_means[k];
        set(panel, row, col, colour);
      }
    }
  }

  void outline(const Box& box, int label, int panel, int thickness) {
    constexpr std::array<Colour, 2> inks = {{{1, 0.9, 0}, {0, 1, 1}}};
    const auto zoomed = [](float edge) { return static_cast<int>(zoom * edge); };
    for (int row = zoomed(box.top); row < zoomed(box.bottom); ++row) {
      for (int col = zoomed(box.left); col < zoomed(box.right); ++col) {
        const int depth = std::min({row - zoomed(box.top), zoomed(box.bottom) - 1 - row,
                                    col - zoomed(box.left), zoomed(box.right) - 1 - col});
        if (depth < thickness) set(panel, row, col, inks.at(label));
      }
    }
  }

  Size panel_;
  Picture picture_;
};

}  // namespace warpcamp::harness::detector

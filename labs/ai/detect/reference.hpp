// Both stages on the CPU. Each can also make a well-known slip, so that review() can recognise it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <warpcamp/lab/parallel.hpp>

#include "detect.hpp"

namespace warpcamp::harness::detector {

using lab::Box;
using lab::Size;
using Colour = std::array<double, 3>;

inline constexpr Colour channel_means = {0.485, 0.456, 0.406};
inline constexpr Colour channel_deviations = {0.229, 0.224, 0.225};

enum class Slip {
  none,
  nearest_pixel,
  no_half_pixel,
  whole_scale,
  negative_place,
  swapped_chroma,
  keeps_all,
  dropped_boxes_suppress,
  ignores_labels,
  negative_overlap,
  drops_at_threshold,
};

inline size_t pixels(Size size) { return size_t{1} * size.height * size.width; }
inline size_t frame_bytes(Size size) { return pixels(size) * 3 / 2; }

/// BT.709, in the limited range that video uses.
inline Colour colour_of(int luma, int cb, int cr) {
  const double y = (luma - 16) / 219.0;
  const double u = (cb - 128) / 224.0;
  const double v = (cr - 128) / 224.0;
  Colour colour = {y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u};
  for (double& channel : colour) channel = std::clamp(channel, 0.0, 1.0);
  return colour;
}

inline Colour pixel_at(const uint8_t* frame, Size size, int row, int col, Slip slip) {
  const uint8_t* chroma = frame + (size.height + row / 2) * size.width + col / 2 * 2;
  const int u = slip == Slip::swapped_chroma ? 1 : 0;
  return colour_of(frame[row * size.width + col], chroma[u], chroma[1 - u]);
}

/// The two source rows or columns for one of the image's, each with its weight.
inline std::array<std::pair<int, double>, 2> taps(int index, int from, int to, Slip slip) {
  double place = (index + 0.5) * from / to - 0.5;
  if (slip == Slip::no_half_pixel) place = 1.0 * index * from / to;
  if (slip == Slip::whole_scale) place = (index + 0.5) * std::floor(1.0 * from / to) - 0.5;
  if (slip == Slip::nearest_pixel) place = std::round(place);
  if (slip != Slip::negative_place) place = std::clamp(place, 0.0, from - 1.0);
  const int before = static_cast<int>(place);
  return {{{before, 1 - (place - before)}, {std::min(before + 1, from - 1), place - before}}};
}

inline void preprocess(const uint8_t* frames, float* images, int count, Size from, Size to,
                       Slip slip = Slip::none) {
  const auto some_pixels = [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      const size_t frame = i / pixels(to);
      const int pixel = static_cast<int>(i % pixels(to));
      Colour blend{};
      for (const auto& [row, row_weight] : taps(pixel / to.width, from.height, to.height, slip)) {
        for (const auto& [col, col_weight] : taps(pixel % to.width, from.width, to.width, slip)) {
          const Colour colour = pixel_at(frames + frame * frame_bytes(from), from, row, col, slip);
          for (int k = 0; k < 3; ++k) blend[k] += row_weight * col_weight * colour[k];
        }
      }
      for (int k = 0; k < 3; ++k) {
        images[(frame * 3 + k) * pixels(to) + pixel] =
            static_cast<float>((blend[k] - channel_means[k]) / channel_deviations[k]);
      }
    }
  };
  in_parallel(count * pixels(to), some_pixels, 16'384);
}

inline double area(const Box& box) { return double{box.right - box.left} * (box.bottom - box.top); }

inline bool overlaps(const Box& a, const Box& b, double threshold, Slip slip = Slip::none) {
  const Box common{std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                   std::min(a.bottom, b.bottom)};
  const bool apart = common.right <= common.left || common.bottom <= common.top;
  const double intersection = apart && slip != Slip::negative_overlap ? 0 : area(common);
  const double ratio = intersection / (area(a) + area(b) - intersection);
  return slip == Slip::drops_at_threshold ? ratio >= threshold : ratio > threshold;
}

inline void suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
                     double threshold, Slip slip = Slip::none) {
  for (int i = 0; i < count * candidates; ++i) {
    keep[i] = 1;
    for (int j = i - i % candidates; j < i && keep[i] == 1 && slip != Slip::keeps_all; ++j) {
      const bool counts = keep[j] == 1 || slip == Slip::dropped_boxes_suppress;
      const bool alike = labels[j] == labels[i] || slip == Slip::ignores_labels;
      if (counts && alike && overlaps(boxes[j], boxes[i], threshold, slip)) keep[i] = 0;
    }
  }
}

}  // namespace warpcamp::harness::detector

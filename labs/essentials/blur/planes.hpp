// Lets a blur of one grey plane serve for a photo. The channels are stacked one above another, and
// each has its top and bottom rows repeated into a margin, so that none bleeds into the next.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <warpcamp/lab/picture.hpp>

#include "blur.hpp"

namespace warpcamp::harness {

/// From a brightness between 0 and 1. Wrong code can give anything, and NaN comes out black.
inline std::uint8_t to_sample(float value) {
  return value > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(value, 1.0F))) : 0;
}

/// Each pixel is the mean of `factor` x `factor`, in which a colour counts by its alpha.
inline Picture reduced(const Picture& photo, size_t factor) {
  Picture copy{(photo.rows + factor - 1) / factor, (photo.cols + factor - 1) / factor,
               photo.channels};
  for (size_t i = 0; i < copy.samples.size(); ++i) {
    const size_t channel = i % photo.channels;
    const size_t top = i / photo.channels / copy.cols * factor;
    const size_t left = i / photo.channels % copy.cols * factor;
    const bool is_weighted = photo.has_alpha() && channel + 1 < photo.channels;
    size_t sum = 0;
    size_t total = 0;
    for (size_t row = top; row < std::min(top + factor, photo.rows); ++row) {
      for (size_t col = left; col < std::min(left + factor, photo.cols); ++col) {
        const size_t weight = is_weighted ? photo.at(row, col, photo.channels - 1) : 1;
        sum += weight * photo.at(row, col, channel);
        total += weight;
      }
    }
    copy.samples[i] = (sum + total / 2) / std::max<size_t>(total, 1);
  }
  return copy;
}

class Planes {
 public:
  explicit Planes(Picture photo) : photo_(std::move(photo)) {}

  const Picture& picture() const { return photo_; }
  size_t rows() const { return photo_.channels * pitch() - 2 * margin; }
  size_t cols() const { return photo_.cols; }

  /// Colours are weighted by their alpha, or those of invisible pixels would seep into view.
  float value(size_t index) const {
    const size_t padded_row = index / cols() + margin;
    const size_t channel = padded_row / pitch();
    const size_t row = std::clamp(padded_row % pitch(), margin, margin + photo_.rows - 1) - margin;
    const auto sample = [&](size_t which) {
      return photo_.at(row, index % cols(), which) / 255.0F;
    };
    return is_weighted(channel) ? sample(channel) * sample(last_channel()) : sample(channel);
  }

  /// A picture like the photo, from planes laid out as these are.
  Picture unstack(const float* planes) const {
    Picture picture{photo_.rows, photo_.cols, photo_.channels};
    for (size_t row = 0; row < picture.rows; ++row) {
      for (size_t col = 0; col < picture.cols; ++col) {
        const auto plane = [&](size_t which) {
          return planes[(which * pitch() + row) * cols() + col];
        };
        for (size_t channel = 0; channel < picture.channels; ++channel) {
          const float weight = is_weighted(channel) ? plane(last_channel()) : 1;
          picture.at(row, col, channel) = weight > 0 ? to_sample(plane(channel) / weight) : 0;
        }
      }
    }
    return picture;
  }

 private:
  static constexpr size_t margin = lab::radius;

  size_t pitch() const { return photo_.rows + 2 * margin; }
  size_t last_channel() const { return photo_.channels - 1; }
  bool is_weighted(size_t channel) const { return photo_.has_alpha() && channel != last_channel(); }

  Picture photo_;
};

}  // namespace warpcamp::harness

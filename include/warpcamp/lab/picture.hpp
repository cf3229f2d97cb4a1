// Pictures that a lab takes from the user's file, or draws for the user with Review::draw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace warpcamp::harness {

struct Picture {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t channels = 1;  ///< 1 is grey, 2 grey and alpha, 3 RGB, and 4 RGB and alpha
  /// From the top left, row by row, with each pixel's channels side by side.
  std::vector<std::uint8_t> samples = std::vector<std::uint8_t>(rows * cols * channels);

  bool has_alpha() const { return channels % 2 == 0; }

  std::uint8_t& at(std::size_t row, std::size_t col, std::size_t channel = 0) {
    return samples[(row * cols + col) * channels + channel];
  }
  std::uint8_t at(std::size_t row, std::size_t col, std::size_t channel = 0) const {
    return samples[(row * cols + col) * channels + channel];
  }
};

inline constexpr std::size_t longest_picture_side = 16'384;
inline constexpr std::size_t most_picture_pixels = 64'000'000;

/// Reads any kind of PNG, at 8 bits a sample. A palette becomes RGB, and a transparent colour
/// becomes alpha. Throws BadInput if the file is no whole PNG, or if its header is past the limits.
Picture read_png(const std::string& path);
/// Reads a JPEG, and turns it the way up that the camera has noted. Throws BadInput likewise.
Picture read_jpeg(const std::string& path);
/// Either of the two, by its content.
Picture read_picture(const std::string& path);

}  // namespace warpcamp::harness

// Makes PNG files of the kinds that our own writer does not.
#pragma once

#include <png.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace warpcamp::test {

struct PngKind {
  int colour = PNG_COLOR_TYPE_GRAY;
  int bits = 8;
  bool interlaced = false;
  bool first_is_transparent = false;  ///< for a palette
};

inline png_color palette_entry(int index) {
  return {static_cast<png_byte>(index), static_cast<png_byte>(255 - index),
          static_cast<png_byte>(index * 7)};
}

using SampleAt = std::function<unsigned(std::size_t row, std::size_t col, std::size_t channel)>;

/// With no `sample`, the file stops where its pixels would start.
inline std::string make_png(PngKind kind, std::size_t rows, std::size_t cols,
                            const SampleAt& sample) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, cols, rows, kind.bits, kind.colour,
               kind.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (kind.colour == PNG_COLOR_TYPE_PALETTE) {
    std::vector<png_color> palette(1 << kind.bits);
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = palette_entry(i);
    png_set_PLTE(png, info, palette.data(), palette.size());
    const png_byte clear = 0;
    if (kind.first_is_transparent) png_set_tRNS(png, info, &clear, 1, nullptr);
  }
  png_write_info(png, info);

  if (sample) {
    png_set_packing(png);
    const std::size_t channels = png_get_channels(png, info);
    const std::size_t passes = png_set_interlace_handling(png);
    for (std::size_t step = 0; step < passes * rows; ++step) {
      std::vector<png_byte> line;
      for (std::size_t i = 0; i < cols * channels; ++i) {
        const unsigned value = sample(step % rows, i / channels, i % channels);
        if (kind.bits == 16) line.push_back(value >> 8);
        line.push_back(value);
      }
      png_write_row(png, line.data());
    }
    png_write_end(png, nullptr);
  } else {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>("IDAT"), nullptr, 0);
  }
  png_destroy_write_struct(&png, &info);
  return bytes;
}

/// Values below 2^bits that differ between neighbours and between channels.
inline SampleAt speckles(int bits) {
  return [bits](std::size_t row, std::size_t col, std::size_t channel) {
    return static_cast<unsigned>((row * 7919 + col * 104'729 + row * col + channel * 1237) %
                                 (1U << bits));
  };
}

}  // namespace warpcamp::test

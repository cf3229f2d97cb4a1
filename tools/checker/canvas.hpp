#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include <warpcamp/lab/picture.hpp>

struct gdImageStruct;  // NOLINT(readability-identifier-naming): libgd's name

namespace warpcamp::harness {

using Colour = std::array<std::uint8_t, 3>;

/// A white picture that libgd draws on. x runs right and y down, and what falls outside is dropped.
class Canvas {
 public:
  static constexpr Colour ink = {40, 40, 40};
  static constexpr int text_height = 26;
  static int text_width(std::string_view text) { return 12 * static_cast<int>(text.size()); }

  enum class Align { left, centre, right };

  Canvas(int width, int height);

  void fill(int x, int y, int width, int height, Colour colour);
  void dot(int x, int y, Colour colour);
  void line(int x0, int y0, int x1, int y1, Colour colour);
  /// Writes on a white ground, whose top is `y`.
  void write(int x, int y, std::string_view text, Align align = Align::left);

  /// Empty in a build without libgd.
  Picture finish() &&;

 private:
  std::unique_ptr<gdImageStruct, void (*)(gdImageStruct*)> image_;
};

/// Throws Unavailable in a build without libgd.
void require_libgd();

}  // namespace warpcamp::harness

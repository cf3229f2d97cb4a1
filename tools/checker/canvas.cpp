#include "checker/canvas.hpp"

#include <gd.h>
#include <gdfonts.h>

#include <new>

namespace warpcamp::harness {
namespace {

int packed(Colour colour) { return gdTrueColor(colour[0], colour[1], colour[2]); }

}  // namespace

Canvas::Canvas(int width, int height)
    : image_(gdImageCreateTrueColor(width, height), gdImageDestroy) {
  if (!image_) throw std::bad_alloc();
  fill(0, 0, width, height, {255, 255, 255});
}

void Canvas::fill(int x, int y, int width, int height, Colour colour) {
  gdImageFilledRectangle(image_.get(), x, y, x + width - 1, y + height - 1, packed(colour));
}

void Canvas::dot(int x, int y, Colour colour) {
  gdImageFilledEllipse(image_.get(), x, y, 7, 7, packed(colour));
}

void Canvas::line(int x0, int y0, int x1, int y1, Colour colour) {
  gdImageSetThickness(image_.get(), 2);
  gdImageLine(image_.get(), x0, y0, x1, y1, packed(colour));
  fill(x1 - 1, y1 - 1, 2, 2, colour);  // so that a lone point shows
}

// Even gd's largest font is hard to read on a picture this big, so its small one is enlarged.
void Canvas::write(int x, int y, std::string_view text, Align align) {
  constexpr unsigned char not_ascii = 0xA4;  // a currency sign
  if (align != Align::left) x -= text_width(text) / (align == Align::centre ? 2 : 1);
  gdFont* font = gdFontGetSmall();
  for (const char letter : text) {
    const Canvas glyph(font->w, font->h);
    gdImageChar(glyph.image_.get(), font, 0, 0, letter >= ' ' && letter <= '~' ? letter : not_ascii,
                packed(ink));
    gdImageCopyResized(image_.get(), glyph.image_.get(), x, y, 0, 0, text_width(" "), text_height,
                       font->w, font->h);
    x += text_width(" ");
  }
}

Picture Canvas::finish() && {
  Picture picture{static_cast<std::size_t>(image_->sy), static_cast<std::size_t>(image_->sx), 3};
  for (std::size_t row = 0; row < picture.rows; ++row) {
    for (std::size_t col = 0; col < picture.cols; ++col) {
      const int pixel = gdImageTrueColorPixel(image_, col, row);
      picture.at(row, col, 0) = gdTrueColorGetRed(pixel);
      picture.at(row, col, 1) = gdTrueColorGetGreen(pixel);
      picture.at(row, col, 2) = gdTrueColorGetBlue(pixel);
    }
  }
  return picture;
}

void require_libgd() {}

}  // namespace warpcamp::harness

#include "checker/gallery.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <tuple>

#include <warpcamp/lab/case.hpp>

#include "checker/canvas.hpp"
#include "checker/picture_file.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string path) : path_(std::move(path)) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::runtime_error("libpng could not start");
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Picture read() {
    open();
    attempt([&] {
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours have a clearer message.
      png_read_info(png_, info_);
    });
    const std::size_t rows = png_get_image_height(png_, info_);
    const std::size_t cols = png_get_image_width(png_, info_);
    require_picture_size(path_, rows, cols);
    attempt([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    Picture picture{rows, cols, png_get_channels(png_, info_)};
    std::vector<png_bytep> row_starts(rows);
    for (std::size_t row = 0; row < rows; ++row) row_starts[row] = &picture.at(row, 0);
    attempt([&] {
      png_read_image(png_, row_starts.data());
      png_read_end(png_, nullptr);
    });
    return picture;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void open() {
    file_.reset(std::fopen(path_.c_str(), "rb"));
    std::array<png_byte, 8> signature{};
    if (file_) std::ignore = std::fread(signature.data(), 1, signature.size(), file_.get());
    if (!file_ || std::ferror(file_.get()) != 0) {
      refuse(fmt::format("cannot be read: {}.", std::strerror(errno)));
    }
    if (png_sig_cmp(signature.data(), 0, signature.size()) != 0) {
      refuse("is not a PNG file. Export the picture as one: renaming it is not enough.");
    }
    png_init_io(png_, file_.get());
    png_set_sig_bytes(png_, signature.size());
  }

  // libpng fails by a longjmp, which runs no destructors: `calls` must own nothing.
  template <class Calls>
  void attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) == 0) return calls();
    if (std::feof(file_.get()) != 0) refuse("is cut short. Was it copied or downloaded in full?");
    refuse(fmt::format("is damaged: {}.", error_));
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw BadInput(path_ + ' ' + reason);
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  // Warnings are about colour profiles and comments, and not about the pixels.
  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  std::string path_;
  std::string error_;
  std::unique_ptr<std::FILE, Close> file_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

Picture read_png(const std::string& path) { return PngReader(path).read(); }

std::string encode_png(const Picture& picture) {
  constexpr std::array<png_uint_32, 4> formats = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                                  PNG_FORMAT_RGBA};
  if (picture.samples.size() != picture.rows * picture.cols * picture.channels) {
    throw std::invalid_argument("a picture needs rows * cols * channels samples");
  }
  if (picture.samples.empty()) require_libgd();
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.cols),
                  .height = static_cast<png_uint_32>(picture.rows),
                  .format = formats.at(picture.channels - 1),
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.samples.data(), 0,
                                nullptr) == 0) {
    throw std::runtime_error(image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace warpcamp::harness

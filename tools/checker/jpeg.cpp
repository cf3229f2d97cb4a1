#include <fmt/format.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string_view>
#include <warpcamp/lab/case.hpp>

// These two need <cstdio>, and each other in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "checker/picture_file.hpp"

namespace warpcamp::harness {
namespace {

// A camera stores what its sensor saw, and notes which way up that is: 1 to 8, or 1 if it does not.
std::size_t orientation_in(std::string_view exif) {
  constexpr std::string_view header("Exif\0\0", 6);
  if (!exif.starts_with(header)) return 1;
  exif.remove_prefix(header.size());
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i) {
      value =
          value << 8 | static_cast<unsigned char>(exif[at + (exif[0] == 'M' ? i : bytes - 1 - i)]);
    }
    return value;
  };
  constexpr std::size_t orientation_tag = 0x112;
  constexpr std::size_t entry_bytes = 12;
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 1;
}

Picture upright(Picture stored, std::size_t orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposes = orientation >= 5;
  const bool flips_rows =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool flips_cols = orientation == 2 || orientation == 3 || orientation >= 7;
  Picture picture{transposes ? stored.cols : stored.rows, transposes ? stored.rows : stored.cols,
                  stored.channels};
  for (std::size_t row = 0; row < stored.rows; ++row) {
    for (std::size_t col = 0; col < stored.cols; ++col) {
      const std::size_t y = flips_rows ? stored.rows - 1 - row : row;
      const std::size_t x = flips_cols ? stored.cols - 1 - col : col;
      std::memcpy(transposes ? &picture.at(x, y) : &picture.at(y, x), &stored.at(row, col),
                  stored.channels);
    }
  }
  return picture;
}

class JpegReader {
 public:
  explicit JpegReader(std::string path)
      : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb")) {
    if (!file_) throw BadInput(fmt::format("{} cannot be read: {}.", path_, std::strerror(errno)));
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    // Left to itself, the library goes on and paints what is missing grey.
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
      const int code = jpeg->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE)
        fail(jpeg);
    };
    attempt([&] { jpeg_create_decompress(&jpeg_); });
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  Picture read() {
    attempt([&] {
      jpeg_stdio_src(&jpeg_, file_.get());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    require_picture_size(path_, jpeg_.image_height, jpeg_.image_width);
    if (jpeg_.out_color_space == JCS_CMYK)
      throw BadInput(path_ + " is in a printer's colours, CMYK. Export it as RGB.");
    std::size_t orientation = 1;
    for (auto* marker = jpeg_.marker_list; marker != nullptr && orientation == 1;
         marker = marker->next) {
      orientation =
          orientation_in({reinterpret_cast<const char*>(marker->data), marker->data_length});
    }
    attempt([&] { jpeg_start_decompress(&jpeg_); });
    Picture picture{jpeg_.output_height, jpeg_.output_width,
                    static_cast<std::size_t>(jpeg_.output_components)};
    attempt([&] {
      for (std::size_t row = 0; row < picture.rows; ++row) {
        JSAMPROW start = &picture.at(row, 0);
        jpeg_read_scanlines(&jpeg_, &start, 1);
      }
    });
    return upright(std::move(picture), orientation);
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  // libjpeg fails by a longjmp, which runs no destructors: `calls` must own nothing.
  template <class Calls>
  void attempt(const Calls& calls) {
    if (setjmp(escape_) == 0) return calls();  // NOLINT(modernize-avoid-setjmp-longjmp)
    if (errors_.msg_code == JWRN_JPEG_EOF)
      throw BadInput(path_ + " is cut short. Was it copied or downloaded in full?");
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
    throw BadInput(fmt::format("{} is damaged: {}.", path_, message.data()));
  }

  [[noreturn]] static void fail(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->escape_,
                 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

}  // namespace

Picture read_jpeg(const std::string& path) { return JpegReader(path).read(); }

}  // namespace warpcamp::harness

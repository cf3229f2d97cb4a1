#include "checker/picture_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <warpcamp/lab/case.hpp>

#include "common/text.hpp"

namespace warpcamp::harness {

void require_picture_size(const std::string& path, std::size_t rows, std::size_t cols) {
  if (std::max(rows, cols) <= longest_picture_side && rows * cols <= most_picture_pixels) return;
  throw BadInput(fmt::format(
      "{} is {} x {} pixels, and the limit is {} on a side and {} in all. Scale it down first.",
      path, with_commas(cols), with_commas(rows), with_commas(longest_picture_side),
      with_commas(most_picture_pixels)));
}

Picture read_picture(const std::string& path) {
  std::string start(4, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  if (start.starts_with("\xFF\xD8")) return read_jpeg(path);
  if (!file || start == "\x89PNG") return read_png(path);
  throw BadInput(
      path + " is not a PNG or a JPEG file. Export the picture as one: renaming it is not enough.");
}

}  // namespace warpcamp::harness

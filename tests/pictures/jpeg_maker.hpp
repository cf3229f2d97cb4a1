#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// It needs <cstdio>.
#include <jpeglib.h>

namespace warpcamp::test {

/// A black photo whose top left quarter is white, with the note of its orientation that cameras
/// add.
inline std::string make_jpeg(unsigned rows, unsigned cols, int orientation, bool is_progressive) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_height = rows;
  jpeg.image_width = cols;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  if (is_progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);

  std::string exif("Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0\0", 32);
  exif[25] = static_cast<char>(orientation);
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()),
                    exif.size());
  for (unsigned row = 0; row < rows; ++row) {
    std::vector<JSAMPLE> samples(row < rows / 2 ? cols / 2 * 3 : 0, 255);
    samples.resize(cols * 3);
    JSAMPROW start = samples.data();
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

}  // namespace warpcamp::test

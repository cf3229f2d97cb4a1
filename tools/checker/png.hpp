// PNG files, through libpng. Without it, read_png and encode_png throw Unavailable.
#pragma once

#include <string>

#include <warpcamp/lab/picture.hpp>

namespace warpcamp::harness {

/// The bytes of a PNG file. Throws Unavailable for a chart that a lack of libgd has left empty.
std::string encode_png(const Picture& picture);

}  // namespace warpcamp::harness

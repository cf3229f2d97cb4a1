// What the readers of a user's picture share.
#pragma once

#include <string>
#include <warpcamp/lab/picture.hpp>

namespace warpcamp::harness {

/// Throws BadInput if a picture of that size is past the limits.
void require_picture_size(const std::string& path, std::size_t rows, std::size_t cols);

}  // namespace warpcamp::harness

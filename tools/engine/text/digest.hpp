#pragma once

#include <string>

namespace warpcamp {

/// Sixteen hexadecimal digits that change whenever `text` does, and so can name what is stored.
std::string digest_of(const std::string& text);

}  // namespace warpcamp

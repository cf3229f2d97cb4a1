// Without xxHash another build may not find what this one stored, and does that work again.
#include <fmt/format.h>

#include "engine/text/digest.hpp"

namespace warpcamp {

std::string digest_of(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

}  // namespace warpcamp

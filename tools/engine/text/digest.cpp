#include "engine/text/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace warpcamp {

std::string digest_of(const std::string& text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

}  // namespace warpcamp

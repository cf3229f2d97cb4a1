#pragma once

#include <cstddef>
#include <string_view>

namespace warpcamp {

struct Character {
  char32_t code;
  std::size_t bytes;
  bool is_utf8 = true;  ///< any other byte stands for itself, as it does in Latin-1
};

Character first_character(std::string_view text);

/// The small ASCII letter that this is a form of, as e is of Ễ; or else 0.
char base_letter(char32_t code);

}  // namespace warpcamp

// The little text formatting that messages need. The library depends on nothing that offers more.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace warpcamp::sim {

struct Hex {
  std::uint64_t value;
};

class FormatArgument {
 public:
  FormatArgument(std::string_view text) : text_(text) {}
  FormatArgument(const std::string& text) : text_(text) {}
  FormatArgument(const char* text) : text_(text) {}
  FormatArgument(Hex number) : style_(Style::hex), number_(number.value) {}
  FormatArgument(const void* pointer)
      : FormatArgument(Hex{reinterpret_cast<std::uintptr_t>(pointer)}) {}
  FormatArgument(std::signed_integral auto number)
      : style_(Style::with_sign), number_(static_cast<std::uint64_t>(number)) {}
  FormatArgument(std::unsigned_integral auto number) : style_(Style::decimal), number_(number) {}

  void append_to(std::string& out) const;

 private:
  enum class Style { text, decimal, with_sign, hex };

  Style style_ = Style::text;
  std::string_view text_;
  std::uint64_t number_ = 0;
};

std::string format_list(std::string_view pattern, std::initializer_list<FormatArgument> arguments);

/// Replaces each `{}` in `pattern` with the next argument.
template <class... Arguments>
std::string format_text(std::string_view pattern, const Arguments&... arguments) {
  return format_list(pattern, {FormatArgument(arguments)...});
}

/// "1 byte", "4 bytes".
std::string count_of(std::uint64_t count, std::string_view noun);

/// The set bits of `mask` as "0-3, 8".
std::string list_of_lanes(std::uint32_t mask);

/// Leaves a name that is not mangled as it is.
std::string demangle(std::string_view name);

}  // namespace warpcamp::sim

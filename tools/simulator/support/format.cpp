#include "support/format.hpp"

#include <cxxabi.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>

namespace warpcamp::sim {

void FormatArgument::append_to(std::string& out) const {
  if (style_ == Style::text) {
    out += text_;
    return;
  }
  const bool negative = style_ == Style::with_sign && static_cast<std::int64_t>(number_) < 0;
  if (negative) out += '-';
  if (style_ == Style::hex) out += "0x";
  std::array<char, 20> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), negative ? -number_ : number_,
                                     style_ == Style::hex ? 16 : 10);
  out.append(digits.data(), written.ptr);
}

std::string format_list(std::string_view pattern, std::initializer_list<FormatArgument> arguments) {
  std::string out;
  for (const FormatArgument& argument : arguments) {
    const std::size_t hole = pattern.find("{}");
    if (hole == std::string_view::npos) break;
    out += pattern.substr(0, hole);
    argument.append_to(out);
    pattern.remove_prefix(hole + 2);
  }
  out += pattern;
  return out;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return format_text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string list_of_lanes(std::uint32_t mask) {
  std::string out;
  for (std::uint64_t rest = mask; rest != 0;) {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    out +=
        format_text(end == first + 1 ? "{}{}" : "{}{}-{}", out.empty() ? "" : ", ", first, end - 1);
    rest = rest >> end << end;
  }
  return out;
}

std::string demangle(std::string_view name) {
  std::string result(name);
  if (!name.starts_with("_Z")) return result;  // Or a variable called `d` would become `double`.
  if (char* plain = abi::__cxa_demangle(result.c_str(), nullptr, nullptr, nullptr)) {
    result = plain;
    std::free(plain);
  }
  return result;
}

}  // namespace warpcamp::sim

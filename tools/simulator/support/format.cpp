#include "support/format.hpp"

#include <cxxabi.h>

#include <bit>
#include <cstdlib>

namespace warpcamp::sim {

std::string format_list(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string count_of(u64 count, std::string_view noun) {
  return format_text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string list_of_lanes(u32 mask) {
  std::string out;
  for (u64 rest = mask; rest != 0;) {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    out += format_text("{}{}", out.empty() ? "" : ", ", first);
    if (end > first + 1) out += format_text("-{}", end - 1);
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

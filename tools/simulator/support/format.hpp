#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "support/types.hpp"

namespace warpcamp::sim {

std::string format_list(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, but with its machinery compiled once and not in every file.
template <class... Values>
std::string format_text(fmt::format_string<const Values&...> pattern, const Values&... values) {
#if FMT_VERSION >= 100000
  return format_list(pattern.get(), fmt::make_format_args(values...));
#else
  return format_list(pattern, fmt::make_format_args(values...));
#endif
}

/// "1 byte", "4 bytes".
std::string count_of(u64 count, std::string_view noun);

/// The set bits of `mask` as "0-3, 8".
std::string list_of_lanes(u32 mask);

/// Leaves a name that is not mangled as it is.
std::string demangle(std::string_view name);

}  // namespace warpcamp::sim

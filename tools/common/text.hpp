// Numbers and lists as our messages write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

/// 100,003
std::string with_commas(std::int64_t number);

/// "1 case", "1,024 cases"
std::string counted(std::int64_t number, std::string_view noun);

/// "8.12 us", "1.03 ms"
std::string duration_text(double seconds);

/// An empty last part is left out.
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> split_lines(std::string_view text);

template <class T>
void append(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// Empty if the environment lacks it.
std::string variable(const char* name);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

void replace_all(std::string& text, std::string_view part, std::string_view replacement);

/// Quoted, if a shell would otherwise take it for anything but itself.
std::string shell_word(std::string text);

std::string_view trimmed(std::string_view text);

/// The first of `names` that starts with `typed`, or else the one that is spelt most like it.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace warpcamp

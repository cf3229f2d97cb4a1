// Markup is a type of its own, so that text can only get into a page by being escaped.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace warpcamp {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

/// Safe between tags and in a quoted attribute.
std::string escaped_for_html(std::string_view text);

template <class Value>
auto as_markup(const Value& value) {
  if constexpr (std::is_same_v<Value, Html>) {
    return value.markup;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return escaped_for_html(value);
  }
}

/// Like fmt::format, but every value that is not Html or a number is escaped.
template <class... Values>
Html html(fmt::format_string<decltype(as_markup(std::declval<Values>()))...> pattern,
          const Values&... values) {
  return {fmt::format(pattern, as_markup(values)...)};
}

/// A whole page, which runs no script and loads nothing.
std::string html_page(const std::string& title, const Html& body);

/// Whether html_page wrote this.
bool is_our_page(std::string_view content);

}  // namespace warpcamp

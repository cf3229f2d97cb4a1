#include "ptx/lexer.hpp"

#include <algorithm>
#include <charconv>

#include "ptx/syntax.hpp"
#include "support/format.hpp"

namespace warpcamp::sim::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_part(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

}  // namespace

void Lexer::skip_blanks_and_comments() {
  while (true) {
    const char c = at(position_);
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      ++position_;
    } else if (c == '/' && at(position_ + 1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && at(position_ + 1) == '*') {
      const std::size_t close = text_.find("*/", position_ + 2);
      if (close == std::string_view::npos) fail("the end of a comment");
      position_ = close + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skip_blanks_and_comments();
  const std::size_t start = position_;
  if (start == text_.size()) {
    kind_ = Kind::end;
    token_ = {};
    return;
  }
  const char first = text_[position_++];
  if (is_digit(first)) {
    kind_ = Kind::number;
    const bool is_decimal = first != '0' || !is_name_part(at(position_));
    const auto is_exponent_sign = [&](char c) {
      return is_decimal && (c == '-' || c == '+') && (at(position_ - 1) | ' ') == 'e';
    };
    while (is_name_part(at(position_)) || at(position_) == '.' || is_exponent_sign(at(position_))) {
      ++position_;
    }
  } else if (first == '.') {
    kind_ = Kind::directive;
    while (is_name_part(at(position_))) ++position_;
  } else if (is_name_part(first) || first == '%') {
    kind_ = Kind::word;
    while (true) {
      if (is_name_part(at(position_)) || at(position_) == '.') {
        ++position_;
      } else if (at(position_) == ':' && at(position_ + 1) == ':') {
        position_ += 2;
      } else {
        break;
      }
    }
  } else if (first == '"') {
    kind_ = Kind::string;
    while (at(position_) != '"') {
      if (position_ >= text_.size()) fail("the end of a string");
      position_ += text_[position_] == '\\' ? 2 : 1;
    }
    ++position_;
  } else {
    kind_ = Kind::punctuation;
  }
  token_ = text_.substr(start, position_ - start);
}

std::string_view Lexer::take() {
  if (kind_ == Kind::end) fail("more text");
  const std::string_view taken = token_;
  advance();
  return taken;
}

std::string_view Lexer::take(Kind kind, std::string_view description) {
  if (kind_ != kind) fail(description);
  return take();
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(format_text("`{}`", token));
}

u64 Lexer::take_integer() {
  if (kind_ != Kind::number) fail("an integer");
  std::string_view digits = token_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char mark = static_cast<char>(digits[1] | ' ');
    base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc{} || end != digits.end()) fail("an integer");
  advance();
  return value;
}

std::string Lexer::take_string() {
  std::string_view quoted = take(Kind::string, "a string");
  quoted = quoted.substr(1, quoted.size() - 2);
  std::string text;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
      continue;
    }
    // Bytes outside ASCII are written as three octal digits.
    const std::string_view digits = quoted.substr(++i, 3);
    unsigned code = 0;
    if (std::from_chars(digits.begin(), digits.end(), code, 8).ptr - digits.begin() == 3) {
      text += static_cast<char>(code);
      i += 2;
    } else {
      text += quoted[i] == 't' ? '\t' : quoted[i] == 'n' ? '\n' : quoted[i];
    }
  }
  return text;
}

std::string_view Lexer::take_flat_block() {
  if (token_ != "{") fail("`{`");
  const std::size_t close = text_.find('}', position_);
  if (close == std::string_view::npos) fail("a block with an end");
  const std::string_view inside = text_.substr(position_, close - position_);
  position_ = close + 1;
  advance();
  return inside;
}

void Lexer::fail(std::string_view expected) const {
  const auto line = std::ranges::count(text_.substr(0, position_), '\n') + 1;
  const std::string found =
      kind_ == Kind::end ? "the end of the file" : format_text("`{}`", token_.substr(0, 40));
  throw SyntaxError(format_text("line {}: expected {}, but found {}", line, expected, found));
}

}  // namespace warpcamp::sim::ptx

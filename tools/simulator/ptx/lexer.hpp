#pragma once

#include <string>
#include <string_view>

#include "support/types.hpp"

namespace warpcamp::sim::ptx {

/// Cuts PTX into tokens, one at a time. An opcode with all its suffixes is one word.
class Lexer {
 public:
  enum class Kind { end, word, directive, number, string, punctuation };

  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  Kind kind() const { return kind_; }
  std::string_view peek() const { return token_; }

  /// These three throw SyntaxError if the next token is not what is asked for.
  std::string_view take();
  std::string_view take(Kind kind, std::string_view description);
  void expect(std::string_view token);

  /// Takes the next token if it is `token`.
  bool accept(std::string_view token);

  u64 take_integer();
  std::string take_string();

  /// The inside of a {block} that holds no other, much faster than token by token.
  std::string_view take_flat_block();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance();
  void skip_blanks_and_comments();
  char at(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }

  std::string_view text_;
  std::size_t position_ = 0;
  Kind kind_ = Kind::end;
  std::string_view token_;
};

}  // namespace warpcamp::sim::ptx

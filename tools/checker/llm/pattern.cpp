#include "checker/llm/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <warpcamp/lab/case.hpp>

#include "checker/llm/json_field.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

// What both libraries read alike. They differ on $, \h, \p{Han}, [a&&b] and a{1,3}+, for example.
constexpr std::string_view common_syntax = R"((?x) (?:
    (?<escape> \\ (?: [dsSrnt[:punct:]] | [pP] \{ [A-Z][a-z]? \} ) )
  | \[ (?: (?&escape) | (?!&&) [^][\\] )+ \]
  | \( (?: \?i?: | \?[=!] | (?![?*]) )
  | \{ \d+ (?: ,\d* )? \} (?![+?])
  | [^][\\({^$]
)*+)";

using Code = std::shared_ptr<pcre2_code>;

std::string pcre2_message(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

Code compile_pattern(std::string_view expression) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  Code code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                          PCRE2_UTF | PCRE2_UCP, &error, &offset, nullptr),
            pcre2_code_free);
  if (!code) throw std::invalid_argument("it is malformed: " + pcre2_message(error));
  return code;
}

// Where the first match from `start` on begins and ends. With none, both are the end of the text.
std::pair<std::size_t, std::size_t> next_match(const Code& code, std::string_view text,
                                               std::size_t start) {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  // The first search checks all the text. Doing so each time would take quadratic time.
  const int status = pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                 start, start > 0 ? PCRE2_NO_UTF_CHECK : 0, match.get(), nullptr);
  if (status == PCRE2_ERROR_NOMATCH) return {text.size(), text.size()};
  if (status < 0) throw BadInput("The text cannot be tokenized: " + pcre2_message(status) + '.');
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
  return {ends[0], ends[1]};
}

}  // namespace

Pattern::Pattern(std::string_view expression) : code_(compile_pattern(expression)) {
  const auto rest =
      expression.substr(next_match(compile_pattern(common_syntax), expression, 0).second);
  if (!rest.empty()) {
    throw std::invalid_argument("its syntax is not implemented from " + in_quotes(rest) + " on");
  }
  std::uint32_t can_be_empty = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_MATCHEMPTY, &can_be_empty);
  if (can_be_empty != 0) throw std::invalid_argument("it must not match an empty text");
}

std::vector<std::string_view> Pattern::split(std::string_view text) const {
  // Only PCRE2 takes U+180E for a space. U+200B has the same category and length, and is none.
  std::string subject(text);
  replace_all(subject, "\u180E", "\u200B");

  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const auto [first, last] = next_match(code_, subject, at);
    if (at < first) pieces.push_back(text.substr(at, first - at));
    if (first < last) pieces.push_back(text.substr(first, last - first));
    at = last;
  }
  return pieces;
}

}  // namespace warpcamp::harness

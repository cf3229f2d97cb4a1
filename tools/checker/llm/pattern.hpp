// A regular expression from a tokenizer.json, which was written for Oniguruma and runs on PCRE2.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace warpcamp::harness {

class Pattern {
 public:
  /// Throws std::invalid_argument, with a clause about "it", if the expression is malformed or
  /// might not mean the same to both libraries.
  explicit Pattern(std::string_view expression);

  /// The matches and the stretches between them, in order, and none of them empty. Throws BadInput
  /// if the text is not UTF-8.
  std::vector<std::string_view> split(std::string_view text) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace warpcamp::harness

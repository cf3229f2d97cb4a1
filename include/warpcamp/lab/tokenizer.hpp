// Text to tokens and back, by byte-level BPE as Hugging Face's tokenizer.json describes it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp::harness {

inline constexpr std::size_t most_text_bytes = 1'000'000;

class Tokenizer {
 public:
  /// Throws BadInput if the file is damaged, or asks for a step that is not implemented.
  explicit Tokenizer(const std::string& path);

  /// With the tokens that the model expects around any text, such as Llama 3's <|begin_of_text|>.
  /// Throws BadInput if the text is not UTF-8, is past the limit, or has a byte with no token.
  std::vector<int> encode(std::string_view text) const;

  /// The token's bytes, which may be only a part of a character. None for a number that is no
  /// token, as a model's vocabulary may be padded.
  std::string decode(int token) const;

  /// One more than the highest token.
  int size() const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace warpcamp::harness

// Byte-pair encoding: a word starts as a token for each byte, and neighbours merge in a learnt
// order.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "checker/llm/json_field.hpp"

namespace warpcamp::harness {

class BytePairs {
 public:
  /// From the "model" of a tokenizer.json.
  explicit BytePairs(const JsonField& model);

  /// Appends to `tokens`. Throws BadInput if a byte has no token.
  void encode(std::string_view word, std::vector<int>& tokens) const;

  /// The token that the file's vocabulary has under this very name.
  std::optional<int> find(const std::string& name) const;

  /// The bytes of each token.
  std::vector<std::string> texts() const;

 private:
  struct Merge {
    int rank;
    int token;
  };

  void add_merge(const JsonField& merge, int rank);

  std::unordered_map<std::string, int> tokens_;  ///< by name
  std::map<std::pair<int, int>, Merge> merges_;
  bool prefers_whole_words_;
};

}  // namespace warpcamp::harness

#include "checker/llm/byte_pairs.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include <warpcamp/lab/case.hpp>

#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

// A token's name spells each byte as one visible character, here in UTF-8. A byte that is visible
// in Latin-1 stands for itself, and the others take U+0100 and on, so that a space is Ġ.
const std::array<std::string, 256> byte_letters = [] {
  std::array<std::string, 256> letters;
  int spare = 0x100;
  for (int byte = 0; byte < 256; ++byte) {
    const bool is_visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    const int point = is_visible ? byte : spare++;
    if (point >= 0x80) letters[byte] += static_cast<char>(0xC0 | point >> 6);
    letters[byte] += static_cast<char>(point >= 0x80 ? 0x80 | (point & 0x3F) : point);
  }
  return letters;
}();

std::string name_of_bytes(std::string_view bytes) {
  std::string name;
  for (const unsigned char byte : bytes) name += byte_letters[byte];
  return name;
}

// A name with any other character, as a special token may have, stands for itself.
std::string bytes_of_name(const std::string& name) {
  static const auto bytes_by_letter = [] {
    std::unordered_map<std::string, char> bytes;
    for (int byte = 0; byte < 256; ++byte) bytes[byte_letters[byte]] = static_cast<char>(byte);
    return bytes;
  }();
  std::string bytes;
  for (std::size_t at = 0; at < name.size();) {
    const auto found = bytes_by_letter.find(name.substr(at, (name[at] & 0x80) != 0 ? 2 : 1));
    if (found == bytes_by_letter.end()) return name;
    bytes += found->second;
    at += found->first.size();
  }
  return bytes;
}

}  // namespace

BytePairs::BytePairs(const JsonField& model)
    : prefers_whole_words_(model["ignore_merges"].flag(false)) {
  model["type"].allow_only("BPE");
  model["dropout"].allow_only(0);
  model["byte_fallback"].allow_only(false);
  model["continuing_subword_prefix"].allow_only("");
  model["end_of_word_suffix"].allow_only("");

  const auto vocabulary = model["vocab"].members();
  if (vocabulary.empty()) model["vocab"].refuse("must hold tokens");
  std::vector<bool> is_taken(vocabulary.size());
  for (const auto& [name, number] : vocabulary) {
    const int token = number.integer(0, std::ssize(vocabulary) - 1);
    if (is_taken[token]) number.refuse("another token has that number");
    is_taken[token] = true;
    tokens_[name] = token;
  }

  if (!model["merges"]) model["merges"].refuse("must be a list");
  int rank = 0;
  for (const JsonField& merge : model["merges"].items()) add_merge(merge, rank++);
}

// Older files have "a b", and newer ones ["a", "b"].
void BytePairs::add_merge(const JsonField& merge, int rank) {
  std::vector<std::string> names;
  if (merge.is_list()) {
    for (const JsonField& name : merge.items()) names.push_back(name.text());
  } else {
    names = split(merge.text(), ' ');
  }
  if (names.size() != 2) merge.refuse("must name two tokens");
  const auto token = [&](const std::string& name) {
    const auto found = find(name);
    if (!found) merge.refuse("the vocabulary lacks " + in_quotes(name));
    return *found;
  };
  const std::pair pair{token(names[0]), token(names[1])};
  merges_[pair] = {.rank = rank, .token = token(names[0] + names[1])};
}

void BytePairs::encode(std::string_view word, std::vector<int>& tokens) const {
  if (const auto whole = prefers_whole_words_ ? find(name_of_bytes(word)) : std::nullopt) {
    tokens.push_back(*whole);
    return;
  }

  std::map<std::size_t, int> parts;  // tokens, by where in the word they start
  for (const unsigned char byte : word) {
    const auto token = find(byte_letters[byte]);
    // Hugging Face's tokenizers would leave it out without a word.
    if (!token)
      throw BadInput(fmt::format("The tokenizer has no token for the byte {:#04x}.", byte));
    parts.emplace(parts.size(), *token);
  }

  // The merge of a part with the next, if there is one.
  const auto merge_at = [&](std::size_t start) -> const Merge* {
    const auto left = parts.find(start);
    if (left == parts.end() || std::next(left) == parts.end()) return nullptr;
    const auto found = merges_.find({left->second, std::next(left)->second});
    return found == merges_.end() ? nullptr : &found->second;
  };
  // The lowest rank goes first, and of equals the leftmost. A queue spares a long word a search
  // before each merge, but an entry may be out of date when its turn comes.
  std::set<std::pair<int, std::size_t>> queue;
  const auto offer = [&](std::size_t start) {
    if (const Merge* merge = merge_at(start)) queue.emplace(merge->rank, start);
  };
  for (std::size_t start = 0; start < word.size(); ++start) offer(start);
  while (!queue.empty()) {
    const auto [rank, start] = queue.extract(queue.begin()).value();
    const Merge* merge = merge_at(start);
    if (merge == nullptr || merge->rank != rank) continue;
    const auto part = parts.find(start);
    part->second = merge->token;
    parts.erase(std::next(part));
    offer(start);
    if (part != parts.begin()) offer(std::prev(part)->first);
  }
  for (const auto& [start, token] : parts) tokens.push_back(token);
}

std::optional<int> BytePairs::find(const std::string& name) const {
  const auto found = tokens_.find(name);
  return found == tokens_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> BytePairs::texts() const {
  std::vector<std::string> texts(tokens_.size());
  for (const auto& [name, token] : tokens_) texts[token] = bytes_of_name(name);
  return texts;
}

}  // namespace warpcamp::harness

// Added tokens are picked out first. Patterns split the rest into words, and BPE encodes each word.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <utility>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/tokenizer.hpp>

#include "checker/llm/byte_pairs.hpp"
#include "checker/llm/json_field.hpp"
#include "checker/llm/pattern.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

// ByteLevel's own, which no file spells out.
constexpr std::string_view gpt2_words =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr std::string_view any_text = R"([\s\S]+)";

// A stage is absent, one step, or a Sequence that lists its steps under `key`.
std::vector<JsonField> steps_of(const JsonField& stage, const std::string& key) {
  if (!stage) return {};
  return stage["type"].text() == "Sequence" ? stage[key].items() : std::vector{stage};
}

Pattern splitting_pattern(const JsonField& step) {
  const std::string& type = step["type"].text();
  if (type == "Digits") {
    return Pattern(step["individual_digits"].flag(false) ? R"(\p{N})" : R"(\p{N}+)");
  }
  if (type != "Split") step["type"].refuse("only Digits and Split may come before ByteLevel");
  step["behavior"].require("Isolated");
  step["invert"].allow_only(false);
  step["pattern"]["String"].require(nullptr);
  const JsonField expression = step["pattern"]["Regex"];
  try {
    return Pattern(expression.text());
  } catch (const std::invalid_argument& error) {
    expression.refuse(error.what());
  }
}

std::vector<Pattern> read_patterns(const JsonField& pre_tokenizer) {
  auto steps = steps_of(pre_tokenizer, "pretokenizers");
  if (steps.empty() || steps.back()["type"].text() != "ByteLevel") {
    (steps.empty() ? pre_tokenizer : steps.back()["type"])
        .refuse("must end with ByteLevel: SentencePiece and WordPiece are not implemented");
  }
  const JsonField last = steps.back();
  steps.pop_back();
  last["add_prefix_space"].require(false);

  std::vector<Pattern> patterns;
  patterns.reserve(steps.size() + 1);
  for (const JsonField& step : steps) patterns.push_back(splitting_pattern(step));
  patterns.emplace_back(last["use_regex"].flag(true) ? gpt2_words : any_text);
  return patterns;
}

using AddedTokens = std::map<std::string, int, std::less<>>;

const AddedTokens::value_type* longest_at_start(std::string_view text, const AddedTokens& added) {
  const AddedTokens::value_type* longest = nullptr;
  for (std::size_t length = 1; length <= text.size(); ++length) {
    const std::string_view start = text.substr(0, length);
    const auto next = added.lower_bound(start);
    if (next == added.end() || !next->first.starts_with(start)) break;
    if (next->first == start) longest = &*next;
  }
  return longest;
}

// A stretch of the text, or an added token that was found in it.
struct TextPiece {
  std::string_view text;
  std::optional<int> token;
};

std::vector<TextPiece> pick_out(const AddedTokens& added, const std::vector<TextPiece>& pieces) {
  std::vector<TextPiece> picked;
  for (auto [text, token] : pieces) {
    for (std::size_t at = 0; at < text.size();) {
      if (const auto* found = longest_at_start(text.substr(at), added)) {
        picked.push_back({.text = text.substr(0, at)});
        picked.push_back({.token = found->second});
        text.remove_prefix(at + found->first.size());
        at = 0;
      } else {
        ++at;
      }
    }
    picked.push_back({text, token});
  }
  return picked;
}

std::vector<std::string_view> words_of(std::string_view text,
                                       const std::vector<Pattern>& patterns) {
  std::vector words{text};
  for (const Pattern& pattern : patterns) {
    for (const std::string_view word : std::exchange(words, {})) append(words, pattern.split(word));
  }
  return words;
}

}  // namespace

// The file's "truncation" and "padding" are left from training, and transformers ignores them too.
struct Tokenizer::Rules {
  explicit Rules(const JsonField& file)
      : patterns(read_patterns(file["pre_tokenizer"])), pairs(file["model"]), texts(pairs.texts()) {
    for (const JsonField& step : steps_of(file["normalizer"], "normalizers")) {
      step["type"].refuse("no normalizer is implemented");
    }
    file["decoder"]["type"].require("ByteLevel");
    for (const JsonField& entry : file["added_tokens"].items()) add_token(entry);

    auto steps = steps_of(file["post_processor"], "processors");
    // Here ByteLevel only adjusts the tokens' offsets in the text.
    std::erase_if(steps, [](const JsonField& step) { return step["type"].text() == "ByteLevel"; });
    if (steps.size() > 1) steps[1]["type"].refuse("only one step that adds tokens is implemented");
    if (!steps.empty()) read_template(steps[0]);
  }

  void add_token(const JsonField& entry) {
    for (const char* key : {"single_word", "lstrip", "rstrip"}) entry[key].allow_only(false);
    const std::string& text = entry["content"].text();
    if (text.empty() || raw_tokens.contains(text) || normalized_tokens.contains(text)) {
      entry["content"].refuse("must be neither empty nor repeated");
    }
    // Hugging Face's tokenizers numbers it thus, whatever the file says.
    const int token = pairs.find(text).value_or(texts.size());
    if (token == std::ssize(texts)) texts.push_back(text);
    if (entry["id"].integer(0, std::ssize(texts) - 1) != token) {
      entry["id"].refuse(fmt::format("its place in the vocabulary is {}", token));
    }
    (entry["normalized"].flag(false) ? normalized_tokens : raw_tokens)[text] = token;
  }

  void read_template(const JsonField& step) {
    step["type"].require("TemplateProcessing");
    int places_for_text = 0;
    for (const JsonField& item : step["single"].items()) {
      if (item["Sequence"]) {
        item["Sequence"]["id"].require("A");
        ++places_for_text;
        continue;
      }
      const JsonField name = item["SpecialToken"]["id"];
      const JsonField tokens = step["special_tokens"][name.text()]["ids"];
      if (!tokens) name.refuse("special_tokens lacks it");
      for (const JsonField& token : tokens.items()) {
        (places_for_text == 0 ? leading : trailing).push_back(token.integer(0, texts.size() - 1));
      }
    }
    if (places_for_text != 1) step["single"].refuse("must have one place for the text");
  }

  std::vector<Pattern> patterns;
  BytePairs pairs;
  std::vector<std::string> texts;  ///< by token
  AddedTokens raw_tokens;          ///< are looked for before the others
  AddedTokens normalized_tokens;
  std::vector<int> leading;
  std::vector<int> trailing;
};

Tokenizer::Tokenizer(const std::string& path) {
  const auto file = JsonField::read(path);
  file["version"].allow_only("1.0");
  rules_ = std::make_shared<const Rules>(file);
}

std::vector<int> Tokenizer::encode(std::string_view text) const {
  if (text.size() > most_text_bytes) {
    throw BadInput(fmt::format("The text has more than {} bytes, which is the limit.",
                               with_commas(most_text_bytes)));
  }
  std::vector<int> tokens = rules_->leading;
  for (const TextPiece& piece :
       pick_out(rules_->normalized_tokens, pick_out(rules_->raw_tokens, {{.text = text}}))) {
    if (piece.token) tokens.push_back(*piece.token);
    for (const std::string_view word : words_of(piece.text, rules_->patterns)) {
      rules_->pairs.encode(word, tokens);
    }
  }
  append(tokens, rules_->trailing);
  return tokens;
}

std::string Tokenizer::decode(int token) const {
  return token >= 0 && token < size() ? rules_->texts[token] : "";
}

int Tokenizer::size() const { return static_cast<int>(rules_->texts.size()); }

}  // namespace warpcamp::harness

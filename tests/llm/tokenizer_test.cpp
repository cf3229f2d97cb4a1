#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <warpcamp/lab/tokenizer.hpp>

#include "common/text.hpp"
#include "labs/input_files.hpp"
#include "model_maker.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using harness::Tokenizer;
using nlohmann::json;
using Texts = std::vector<std::string>;

// How GPT-2's vocabulary spells bytes.
std::string spelt(const std::string& bytes) {
  std::string name;
  for (const unsigned char byte : bytes) {
    const int point = byte <= 32                   ? 256 + byte
                      : byte >= 127 && byte <= 160 ? 162 + byte
                      : byte == 173                ? 323
                                                   : byte;
    name += json::parse(fmt::format(R"("\u{:04x}")", point)).get<std::string>();
  }
  return name;
}

// Starts with token N for byte N, no merges, and the whole text as one word.
struct MadeTokenizer {
  MadeTokenizer() {
    for (int byte = 0; byte < 256; ++byte) add_word(std::string(1, static_cast<char>(byte)));
  }

  void add_word(const std::string& bytes) {
    json& vocabulary = file["model"]["vocab"];
    vocabulary.emplace(spelt(bytes), vocabulary.size());
  }
  void add_merge(const std::string& left, const std::string& right) {
    add_word(left + right);
    file["model"]["merges"].push_back(json::array({spelt(left), spelt(right)}));
  }
  void add_special(const std::string& text, bool is_normalized = false) {
    const std::size_t token = file["model"]["vocab"].size() + file["added_tokens"].size();
    file["added_tokens"].push_back(
        {{"id", token}, {"content", text}, {"normalized", is_normalized}});
  }

  Tokenizer from(const std::string& bytes) const {
    return Tokenizer(put(folder.path() / "tokenizer.json", bytes));
  }
  Tokenizer with(const std::string& patch = "{}") const {
    return from(patched(file, patch).dump());
  }

  json file = json::parse(R"({
    "model": {"type": "BPE", "vocab": {}, "merges": []},
    "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "use_regex": false},
    "decoder": {"type": "ByteLevel"}})");
  TemporaryFolder folder;
};

// A patch that puts `step` before ByteLevel.
std::string split_by(const std::string& step) {
  return R"({"pre_tokenizer": {"type": "Sequence", "pretokenizers": [)" + step +
         R"(, {"type": "ByteLevel", "add_prefix_space": false, "use_regex": false}]}})";
}

std::string split_at(const std::string& expression) {
  return split_by(
      json{{"type", "Split"}, {"behavior", "Isolated"}, {"pattern", {{"Regex", expression}}}}
          .dump());
}

Texts pieces(const Tokenizer& tokenizer, const std::string& text) {
  Texts texts;
  for (const int token : tokenizer.encode(text)) texts.push_back(tokenizer.decode(token));
  return texts;
}

const std::string& one_of(const Texts& texts, harness::Random& random) {
  return texts[random.integer(0, static_cast<int>(texts.size()) - 1)];
}

std::string mixture(const Texts& scraps, harness::Random& random) {
  std::string text;
  for (int left = random.integer(0, 40); left > 0; --left) text += one_of(scraps, random);
  return text;
}

// BPE by its definition: make the first merge of the list that applies, at its leftmost place.
Texts merged_slowly(const std::string& word, const std::vector<Texts>& merges) {
  Texts parts;
  for (const char byte : word) parts.emplace_back(1, byte);
  for (auto merge = merges.begin(); merge != merges.end();) {
    const auto place = std::ranges::search(parts, *merge).begin();
    if (place == parts.end()) {
      ++merge;
    } else {
      place[0] += place[1];
      parts.erase(place + 1);
      merge = merges.begin();
    }
  }
  return parts;
}

}  // namespace

TEST_CASE("random merges, in any order and either spelling, apply as BPE defines") {
  for (int seed = 0; seed < 50; ++seed) {
    harness::Random random(seed);
    const Texts letters = {"a", "b", " "};
    Texts words = letters;
    std::vector<Texts> merges;
    while (merges.size() < 20) {
      const Texts merge = {one_of(words, random), one_of(words, random)};
      if (std::ranges::count(merges, merge) > 0) continue;
      words.push_back(merge[0] + merge[1]);
      merges.insert(merges.begin() + random.integer(0, static_cast<int>(merges.size())), merge);
    }
    MadeTokenizer made;
    for (const Texts& merge : merges) made.add_merge(merge[0], merge[1]);
    const Tokenizer from_lists = made.with();
    for (json& merge : made.file["model"]["merges"]) merge = join(merge.get<Texts>(), " ");
    const Tokenizer from_texts = made.with();

    for (int round = 0; round < 40; ++round) {
      const std::string text = mixture(letters, random);
      CAPTURE(seed, text);
      REQUIRE(pieces(from_lists, text) == merged_slowly(text, merges));
      REQUIRE(from_texts.encode(text) == from_lists.encode(text));
    }
  }
}

TEST_CASE_METHOD(MadeTokenizer, "any text comes back from its tokens") {
  add_merge("\xC3", "\xA9");
  add_merge(" ", " ");
  add_special("<é>");
  const Texts scraps = {"a",
                        "'s",
                        "7",
                        " ",
                        "\n",
                        "é",
                        "\u00AD",
                        "語",
                        "🙂",
                        "\u180E",
                        "<é>",
                        "<",
                        std::string(1, '\0')};
  harness::Random random(7);
  for (const std::string& patch :
       Texts{"{}", R"({"pre_tokenizer": {"use_regex": true}})", split_at(R"(\s+(?!\S))")}) {
    const Tokenizer tokenizer = with(patch);
    for (int round = 0; round < 500; ++round) {
      const std::string text = mixture(scraps, random);
      REQUIRE(join(pieces(tokenizer, text), "") == text);
    }
  }
  const Tokenizer tokenizer = with();
  for (int byte = 0; byte < 256; ++byte) {
    CHECK(tokenizer.decode(byte) == std::string(1, static_cast<char>(byte)));
  }
  CHECK(tokenizer.size() == 259);
  CHECK(tokenizer.decode(259).empty());
  CHECK(tokenizer.decode(-1).empty());
}

TEST_CASE_METHOD(MadeTokenizer, "each step splits words where Hugging Face's does") {
  const std::vector<std::pair<std::string, Texts>> splits = {
      {R"({"pre_tokenizer": {"use_regex": null}})", {"It", "'s", "  ", " 1969", ",", " été", "\n"}},
      {split_by(R"({"type": "Digits", "individual_digits": true})"), {"in ", "4", "2", "½", "!"}},
      {split_by(R"({"type": "Digits", "individual_digits": false})"), {"in ", "42½", "!"}},
      {split_at(R"(\p{N}{1,3})"), {"x=", "123", "45", ";"}},
      {split_at(R"(\s+)"), {"a\u180Eb", " \u00A0\u3000", "c"}}};
  file["model"]["ignore_merges"] = true;  // Then each of these words is one token.
  for (const auto& [patch, words] : splits) {
    for (const std::string& word : words) add_word(word);
    CHECK(pieces(with(patch), join(words, "")) == words);
  }
  CHECK(pieces(with(R"({"model": {"ignore_merges": false}})"), "It") == Texts{"I", "t"});
}

TEST_CASE_METHOD(MadeTokenizer, "added tokens go leftmost, longest and unnormalized first") {
  add_merge("x", "<");
  for (const char* text : {"<a", "<ab>", "b>c"}) add_special(text);
  add_special("y<", true);
  const Tokenizer tokenizer = with();
  CHECK(pieces(tokenizer, "x<ab>c<ab") == Texts{"x", "<ab>", "c", "<a", "b"});
  CHECK(pieces(tokenizer, "y<ay<") == Texts{"y", "<a", "y<"});
}

TEST_CASE_METHOD(MadeTokenizer, "a template puts its tokens around the text") {
  const Tokenizer tokenizer = with(R"({"post_processor": {"type": "Sequence", "processors": [
    {"type": "ByteLevel"},
    {"type": "TemplateProcessing",
     "single": [{"SpecialToken": {"id": "s"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "e"}}],
     "special_tokens": {"s": {"ids": [1, 2]}, "e": {"ids": [3]}}}]}})");
  CHECK(tokenizer.encode("a") == std::vector<int>{1, 2, 'a', 3});
  CHECK(tokenizer.encode("") == std::vector{1, 2, 3});
}

TEST_CASE_METHOD(MadeTokenizer, "a tokenizer that is false or not implemented is refused") {
  const std::string wrap = R"({"post_processor": {"type": "TemplateProcessing", "single": )";
  const std::vector<std::pair<std::string, std::string>> causes = {
      {R"({"version": "2.0"})", R"(version is "2.0")"},
      {R"({"pre_tokenizer": null})", "SentencePiece"},
      {R"({"pre_tokenizer": {"type": "Metaspace"}})", R"(pre_tokenizer.type is "Metaspace")"},
      {R"({"pre_tokenizer": {"add_prefix_space": true}})", "add_prefix_space is true"},
      {split_by(R"({"type": "Punctuation"})"), R"(pretokenizers[0].type is "Punctuation")"},
      {split_by(R"({"type": "Split", "behavior": "Removed"})"), R"(behavior is "Removed")"},
      {split_by(R"({"type": "Split", "behavior": "Isolated", "invert": true})"), "invert is true"},
      {split_at("(a"), "it is malformed"},
      {split_at("a*"), "an empty text"},
      {split_at("a{1,3}+"), R"(not implemented from "{1,3}+" on)"},
      {split_at("a$"), R"(from "$" on)"},
      {split_at("[a-z&&b]"), "its syntax is not implemented"},
      {split_at(R"(\h)"), "its syntax is not implemented"},
      {R"({"normalizer": {"type": "NFC"}})", R"(normalizer.type is "NFC")"},
      {R"({"decoder": null})", "decoder.type is missing"},
      {R"({"model": {"type": "Unigram"}})", R"(model.type is "Unigram")"},
      {R"({"model": {"dropout": 0.1}})", "dropout is 0.1"},
      {R"({"model": {"byte_fallback": true}})", "byte_fallback is true"},
      {R"({"model": {"end_of_word_suffix": "</w>"}})", "end_of_word_suffix is"},
      {R"({"model": {"continuing_subword_prefix": "##"}})", "continuing_subword_prefix is"},
      {R"({"model": {"vocab": null}})", "vocab is missing"},
      {R"({"model": {"vocab": {"ab": 4000000000}}})", "from 0 to 256"},
      {R"({"model": {"vocab": {"ab": 0}}})", "another token has that number"},
      {R"({"model": {"merges": null}})", "merges is missing"},
      {R"({"model": {"merges": ["a b"]}})", R"(the vocabulary lacks "ab")"},
      {R"({"model": {"merges": [["a"]]}})", "two tokens"},
      {R"({"added_tokens": [{"id": 256, "content": "<s>", "lstrip": true}]})", "lstrip is true"},
      {R"({"added_tokens": [{"id": 256, "content": ""}]})", "neither empty nor repeated"},
      {R"({"added_tokens": [{"id": 0, "content": "<s>"}]})", "its place in the vocabulary is 256"},
      {R"({"post_processor": {"type": "RobertaProcessing"}})", R"(is "RobertaProcessing")"},
      {wrap + "[]}}", "one place for the text"},
      {wrap + R"([{"SpecialToken": {"id": "s"}}]}})", "special_tokens lacks it"}};
  for (const auto& patch_and_cause : causes) {
    CHECK_THAT(refusal_of([&] { with(patch_and_cause.first); }),
               ContainsSubstring(patch_and_cause.second));
  }
}

TEST_CASE_METHOD(MadeTokenizer, "a text that cannot be encoded whole is refused") {
  add_merge("a", "a");
  const Tokenizer tokenizer = with(R"({"model": {"vocab": {"z": null, "aa": 122}}})");
  CHECK_THROWS_WITH(tokenizer.encode("lazy"), ContainsSubstring("no token for the byte 0x7a"));
  CHECK_THROWS_WITH(tokenizer.encode("caf\xE9"), ContainsSubstring("UTF-8"));
  const std::string longest(harness::most_text_bytes, 'a');
  CHECK(tokenizer.encode(longest).size() == longest.size() / 2);
  CHECK_THROWS_WITH(tokenizer.encode(longest + 'a'), ContainsSubstring("the limit"));
}

TEST_CASE_METHOD(MadeTokenizer, "a cut or damaged tokenizer is refused, or still keeps the text") {
  add_merge("a", "b");
  add_special("<s>");
  const std::string good = patched(file, split_at(R"(\p{L}+| ?\p{N}{1,3})")).dump();
  const std::string text = "<s>abc 12345 é";
  harness::Random random(7);
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    const std::string start = good.substr(0, random.integer(1, static_cast<int>(good.size()) - 1));
    REQUIRE_THAT(refusal_of([&] { from(start); }), ContainsSubstring("cut short"));
    Texts read;
    const std::string outcome =
        refusal_of([&] { read = pieces(from(damaged(good, random)), text); });
    REQUIRE((outcome != "accepted" || join(read, "") == text));
  }
}

}  // namespace warpcamp::test

#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "reference.hpp"
#include "sampling.hpp"

namespace warpcamp::harness {

// A case's settings and data. Logits are `spread` times an exponential variable. At a temperature
// of 1, the token of rank r then weighs about r^-spread, which is Zipf's law.
struct SamplingKind {
  const char* name;
  float temperature = 0.8F;
  int top_k = 0;
  float top_p = 1;
  double spread = 1.3;
  double lowest = -3;
  bool is_whole = false;  // so that many are equal, 0 and -0 among them
  double masked_share = 0;
};

// No one answer is right, so there is no reference(): the review judges each token.
struct Sampling {
  using Function = decltype(lab::sampling);
  static constexpr const char* size_names[] = {"rows", "vocabulary"};

  using Kind = SamplingKind;
  static constexpr Kind kinds[] = {
      {.name = "greedy", .temperature = 0},
      {.name = "temperature"},
      {.name = "top-k", .top_k = 50},
      {.name = "top-p", .top_p = 0.9F},
      {.name = "top-k and top-p", .top_k = 50, .top_p = 0.9F},
      {.name = "flat top-p", .temperature = 1, .top_p = 0.9F, .spread = 0.8},
      {.name = "wide top-k", .temperature = 2, .top_k = 1500, .spread = 0.5},
      {.name = "greedy ties", .temperature = 0, .spread = 0.1, .lowest = -0.2, .is_whole = true},
      {.name = "ties",
       .top_k = 20,
       .top_p = 0.73F,
       .spread = 0.3,
       .lowest = -0.7,
       .is_whole = true},
      {.name = "masked", .temperature = 3, .top_k = 7, .lowest = -1000, .masked_share = 0.9},
      {.name = "large logits", .temperature = 0.5, .top_p = 0.6F, .spread = 0.3, .lowest = 900},
      {.name = "top-p of 0", .top_p = 0}};

  static Cases cases() {
    return {{{1, 1}, Scale::tiny, "top-k and top-p"},
            {{3, 5}, Scale::tiny, "greedy"},
            {{4, 5}, Scale::tiny, "temperature"},
            {{2, 70}, Scale::tiny, "greedy ties"},
            {{2, 37}, Scale::tiny, "top-p"},
            {{8, 33}, Scale::small, "temperature"},
            {{8, 101}, Scale::small, "top-k"},
            {{8, 61}, Scale::small, "ties"},
            {{8, 45}, Scale::small, "masked"},
            {{8, 19}, Scale::small, "large logits"},
            {{3, 9}, Scale::small, "top-p of 0"},
            {{2, 9001}, Scale::small, "greedy ties"},
            {.sizes = {4, 2048}, .scale = Scale::small, .data = "top-k and top-p", .counted = true},
            {{40, 9}, Scale::medium, "top-p"},
            {{2, 2100}, Scale::medium, "wide top-k"},
            {{2, 9001}, Scale::medium, "ties"},
            {{5, 9001}, Scale::medium, "temperature"},
            {{1, 17'001}, Scale::medium, "flat top-p"},
            {{2, 1 << 18}, Scale::medium, "greedy"},
            {{4096, 1000}, Scale::large, "top-k and top-p"},
            {{33, 50'257}, Scale::large, "top-p"},
            {{32, 128'256}, Scale::large, "top-k and top-p"},
            {{9, 128'256}, Scale::large, "temperature"},
            {{9, 128'256}, Scale::large, "ties"},
            {{9, 151'936}, Scale::large, "masked"},
            {{5, 49'152}, Scale::large, "wide top-k"},
            {{5, 1 << 18}, Scale::large, "flat top-p"}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t vocabulary = test_case[1];
    const Kind kind = *std::ranges::find(kinds, test_case.data, &Kind::name);
    const auto logit = [=, uniform = random.reals(0, 1), chance = random.reals(0, 1),
                        surely_kept = random.integers(0, vocabulary - 1)](size_t i) -> double {
      if (chance(i) < kind.masked_share &&
          std::cmp_not_equal(i % vocabulary, surely_kept(i / vocabulary)))
        return -INFINITY;
      const double value = kind.lowest - kind.spread * std::log(1 - uniform(i));
      return kind.is_whole ? std::round(value) : value;
    };
    // The largest random number draws the last token that is kept, and so tests the filters.
    const auto draw = [whole = random.integers(0, (1 << 24) - 1)](size_t row) {
      return row % 3 == 1 ? 1 - 0x1p-24 : row % 8 == 5 ? 0 : whole(row) * 0x1p-24;
    };
    return std::tuple{input<float>("logits", test_case.sizes, logit),
                      input<float>("randoms", {test_case[0]}, draw),
                      output<int>("tokens", {test_case[0]}),
                      scalar(static_cast<int>(test_case[0])),
                      scalar(static_cast<int>(vocabulary)),
                      scalar(kind.temperature),
                      scalar(kind.top_k),
                      scalar(kind.top_p)};
  }

  // Few tokens are too little evidence for a cause, so this only says where a wrong one stands.
  static std::string describe(const RankedRow& row, const float* logits, int token, int expected) {
    using std::to_string;
    if (std::isinf(logits[token])) return "That token is masked.";
    const std::string ranks = "Counting from 1, that token has rank " +
                              to_string(row.rank_of(token) + 1) + " and the right one " +
                              to_string(row.rank_of(expected) + 1) + ", of " +
                              to_string(row.kept()) + " kept.";
    if (logits[token] == logits[expected]) return ranks + " Their logits are equal.";
    return row.rank_of(token) < row.kept() ? ranks : ranks + " It should have been filtered out.";
  }

  static void review(Review& review, const float* logits, const float* randoms, int* tokens,
                     int rows, int vocabulary, float temperature, int top_k, float top_p) {
    using std::to_string;
    if (review.failed()) return;
    const size_t size = vocabulary;
    const auto ranked = [&](size_t row) {
      return RankedRow({logits + row * size, size}, temperature, top_k, top_p);
    };
    const auto exists = [&](int token) { return token >= 0 && token < vocabulary; };
    std::vector<char> is_wrong(rows);
    const auto judge = [&](size_t row, size_t /*next*/) {
      is_wrong[row] = !exists(tokens[row]) || !ranked(row).admits(tokens[row], randoms[row]);
    };
    in_parallel(rows, judge, 1);

    const int first = std::ranges::find(is_wrong, 1) - is_wrong.begin();
    if (first == rows) return;
    const RankedRow row = ranked(first);
    const int expected = row.drawn(randoms[first]);
    review.require(false, "tokens[" + to_string(first) + "] is " + to_string(tokens[first]) +
                              ", but should be " + to_string(expected) +
                              ". Wrong rows: " + to_string(std::ranges::count(is_wrong, 1)) +
                              " of " + to_string(rows) + ".");
    review.observe(exists(tokens[first])
                       ? describe(row, logits + first * size, tokens[first], expected)
                       : "There is no such token.");
  }
};

}  // namespace warpcamp::harness

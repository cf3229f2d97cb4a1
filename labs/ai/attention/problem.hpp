#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "attention.hpp"
#include "mistakes.hpp"

namespace warpcamp::harness {

// Even attention would average a long row's values to nearly 0, and hide any mistake. So scores
// have a deviation of 3: a few keys, anywhere in the row, get most of the weight.
struct Attention {
  using Function = decltype(lab::attention);
  static constexpr const char* size_names[] = {"batch", "heads", "tokens"};
  static constexpr size_t size = lab::head_size;

  // Scores climb from -150 to 150 along the keys. The peak rises with every tile, the keys at the
  // mask's edge weigh most in every row, and exp() of a bare score underflows or overflows.
  static constexpr const char* rising = "rising scores";
  // The reverse. A peak that is allowed to fall with them makes the sums so far overflow.
  static constexpr const char* falling = "falling scores";
  // Queries and keys as a network has them at the start of training.
  static constexpr const char* unit_variance = "unit variance";

  static Cases cases() {
    Cases cases = {
        {{1, 1, 1}},
        {{1, 1, 3}},
        {{2, 3, 2}},
        {{1, 1, 37}},
        {{1, 1, 37}, Scale::tiny, rising},
        {{1, 1, 37}, Scale::tiny, falling},
        {.sizes = {1, 2, 133}, .scale = Scale::small, .counted = true},
        {{33, 9, 2}, Scale::medium},
        {{255, 257, 255}, Scale::limit},
        {{1, 1, 16'777'215}, Scale::limit},
        {{1, 3, 640}, Scale::large},
        {{1, 3, 640}, Scale::large, rising},
        {{9, 50, 37}, Scale::large},
        {.sizes = {3, 7, 1201}, .scale = Scale::large, .sampled = true},
        {.sizes = {1, 2, 4099}, .scale = Scale::large, .sampled = true, .sample_period = 1031}};
    // The peer compiles a kernel for each new shape.
    for (Case& test_case : cases) test_case.seconds = 20;
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t tokens = test_case[2];
    const Shape shape = {test_case[0], test_case[1], tokens, size};
    const Spread spread = spread_of(test_case);
    const auto query = [=, real = random.reals(-spread.limit, spread.limit)](size_t i) {
      return spread.ramp != 0 && i % size == 0 ? std::abs(spread.ramp) : real(i);
    };
    const auto key = [=, real = random.reals(-spread.limit, spread.limit)](size_t i) {
      const size_t token = i / size % tokens;
      const double along = 2.0 * token / tokens - 1;
      return spread.ramp != 0 && i % size == 0 ? spread.ramp * along : real(i);
    };
    return std::tuple{input<__half>("q", shape, query),
                      input<__half>("k", shape, key),
                      input<__half>("v", shape, random.reals(-1, 1)),
                      output<__half>("out", shape).within(tolerance(test_case)),
                      scalar(static_cast<int>(test_case[0])),
                      scalar(static_cast<int>(test_case[1])),
                      scalar(static_cast<int>(tokens))};
  }

  // An output is a mean of values of at most 1, so a relative error e in the weights moves it by
  // at most 2e. A weight errs by what its score does: up to two roundoffs, as tensor cores
  // truncate, for each term of the dot product and a few steps after it. It may then be rounded to
  // half, where those under 2^-14 lose up to 2^-25 each. Every key also adds to two float sums.
  // Last, the output and the reference are each rounded to half. All this comes to under 0.008.
  static Tolerance tolerance(const Case& test_case) {
    const auto [limit, ramp] = spread_of(test_case);
    const double largest_score = (size * limit * limit + ramp * ramp) * lab::score_scale;
    const double of_weight = (size + 8) * 2 * float_roundoff * largest_score + half_roundoff;
    const double of_key = 0x1p-25 + 2 * 2 * float_roundoff;
    return {.absolute = 2 * of_weight + of_key * static_cast<double>(test_case[2]),
            .relative = 2 * half_roundoff};
  }

  static void reference(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                        int heads, int tokens, const Sample& sample) {
    const auto attend = [&](size_t index, size_t /*next*/) {
      const AttentionHead head(q, k, v, index, tokens);
      for (int query = 0; query < tokens; ++query) {
        const size_t start = (index * tokens + query) * size;
        std::vector<double> shares;
        for (size_t col = 0; col < size; ++col) {
          if (!sample.includes(start + col)) continue;
          if (shares.empty()) shares = head.shares(query);
          out[start + col] = head.mix(shares, col);
        }
      }
    };
    in_parallel(size_t{1} * batch * heads, attend, 1);
  }

  // Looks for the mistake that gives every row of the first head.
  static void review(Review& review, const __half* q, const __half* k, const __half* v, __half* out,
                     int /*batch*/, int /*heads*/, int tokens) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const AttentionHead head(q, k, v, 0, tokens);
    const Tolerance allowed = tolerance(review.test_case());
    const auto is_like = [&](float actual, float other) {
      return std::isfinite(other) ? allowed.admits(actual, other) : !std::isfinite(actual);
    };
    // A lone query says too little, and a right head nothing.
    if (tokens == 1 || std::equal(out, out + tokens * size, review.expected(out), is_like)) return;
    // Many mistakes give nothing but NaN.
    if (std::none_of(out, out + tokens * size, [](float value) { return std::isfinite(value); }))
      return review.observe(
          "Every value is NaN or infinite. Does exp() overflow, or is the total 0?");
    const auto comes_from = [&](attention::Slip slip, int tile) {
      // It takes a query that keeps its last tile, to tell this from a tile that weighs nothing.
      if (slip == attention::Slip::drops_last_tile && tokens <= tile + 16) return false;
      for (int query = 0; query < tokens; ++query) {
        // Past the last key there is padding, and past a tile's last a key that may not be loaded.
        const bool is_last = query + 1 == tokens || (query + 1) % tile == 0;
        if (slip == attention::Slip::sees_next_key && is_last) continue;
        const attention::Row row = attention::attend_with(slip, head, query, tokens, tile);
        if (!std::equal(out + query * size, out + (query + 1) * size, row.begin(), is_like))
          return false;
      }
      return true;
    };
    for (const auto& [slip, advice] : attention::explanations) {
      if (!comes_from(slip, 16) && !comes_from(slip, 32) && !comes_from(slip, 64)) continue;
      // That slip leaves only infinities to go by, and any overflow gives those.
      return slip == attention::Slip::peak_falls ? review.observe(advice) : review.advise(advice);
    }
  }

 private:
  struct Spread {
    double limit;     // of the random elements of q and k
    double ramp = 0;  // of their first element, where that makes the scores rise or fall
  };

  static Spread spread_of(const Case& test_case) {
    if (test_case.data == rising) return {.limit = 1, .ramp = 41};
    if (test_case.data == falling) return {.limit = 1, .ramp = -41};
    return {.limit = test_case.data == unit_variance ? std::numbers::sqrt3 : 3};
  }
};

}  // namespace warpcamp::harness

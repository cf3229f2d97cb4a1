#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "decode-attention.hpp"

namespace warpcamp::harness {

// Even attention would average a long sequence's values to nearly 0, and hide any mistake. So
// scores have a deviation of 3, and a few keys get most of the weight. Without a name, the caches
// are full.
struct DecodeAttention {
  using Function = decltype(lab::decode_attention);
  static constexpr const char* size_names[] = {"batch", "heads", "kv_heads", "head_size",
                                               "capacity"};
  // Lengths differ, and what follows them looks like any other entry.
  static constexpr const char* ragged = "ragged";
  // Sequences have only begun, and NaN follows them.
  static constexpr const char* nearly_empty = "nearly empty";
  // Scores go from about -100 to 100 along a sequence, so that its last keys weigh most.
  static constexpr const char* rising = "rising scores";
  static constexpr const char* falling = "falling scores";
  static constexpr double ramp = 32;  // the first element of a query then, and of the top key

  static Cases cases() {
    return {{{1, 1, 1, 64, 1}},
            {{1, 1, 1, 64, 19}},
            {{1, 4, 2, 64, 5}},
            {{2, 1, 1, 128, 23}, Scale::tiny, ragged},
            {{2, 3, 1, 64, 300}, Scale::tiny, nearly_empty},
            {.sizes = {1, 8, 2, 128, 512}, .scale = Scale::small, .counted = true},
            {{2, 9, 3, 64, 333}, Scale::small, ragged},
            {{2, 22, 2, 128, 41}, Scale::small, ragged},
            {{1, 1, 1, 128, 1100}, Scale::small, rising},
            {{1, 2, 1, 64, 700}, Scale::small, falling},
            {{2, 8, 1, 128, 600}, Scale::small, nearly_empty},
            {{1, 1, 1, 64, 9001}, Scale::medium},
            {{65'535, 256, 1, 128, 255}, Scale::limit},
            {{1, 254, 127, 128, 131'072}, Scale::limit},
            {{301, 32, 8, 64, 77}, Scale::large, ragged},
            {{5, 28, 4, 128, 4099}, Scale::large, ragged},
            {{3, 32, 8, 128, 2500}, Scale::large, nearly_empty},
            {{2, 9, 3, 64, 8192}, Scale::large, rising},
            {{1, 8, 1, 128, 131'072}, Scale::large}};
  }

  /// The lengths of a batch, in some order. The golden ratio spreads them evenly.
  static std::vector<int> lengths_of(const Case& test_case) {
    const int capacity = static_cast<int>(test_case[4]);
    std::vector<int> lengths(test_case[0], capacity);
    if (test_case.data.empty()) return lengths;
    const int most = test_case.data == nearly_empty ? std::min(capacity, 30) : capacity;
    for (size_t i = 0; i < lengths.size(); ++i)
      lengths[i] = 1 + static_cast<int>(most * std::fmod((i + 1) * std::numbers::phi, 1));
    return lengths;
  }

  static double slope_of(const Case& test_case) {
    return test_case.data == rising ? ramp : test_case.data == falling ? -ramp : 0;
  }

  // An output is a mean of values of at most 1, so a relative error e in the weights moves it by at
  // most 2e. A weight errs by what its score does, and by 2^-16 itself. A score errs by a share of
  // the sum of its terms' sizes: 2^-16 for the query, and two roundoffs for each addition, as
  // tensor cores truncate. Those sizes average 2.25, and 3.5 is allowed for. Every key also adds to
  // two float sums. All this comes to under 0.01, and to 0.003 without a ramp.
  static Tolerance tolerance(const Case& test_case) {
    const double size = test_case[3];
    const double slope = slope_of(test_case);
    const double sizes = (3.5 * size + slope * slope) / std::sqrt(size);
    const double of_weight = (0x1p-16 + 2 * float_roundoff * (size + 8)) * sizes + 0x1p-16;
    return {.absolute = 2 * of_weight + 4 * float_roundoff * random_walk(test_case[4])};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t batch = test_case[0];
    const size_t size = test_case[3];
    const size_t capacity = test_case[4];
    const Shape fresh = {batch, test_case[1], size};
    const Shape cache = {batch, test_case[2], capacity, size};
    std::vector<int> in_order = lengths_of(test_case);
    std::ranges::rotate(in_order, in_order.begin() + random.integer(0, batch - 1));
    const auto lengths = values(std::move(in_order));

    const auto entries = [&](double limit, double slope) {
      return [=, real = random.reals(-limit, limit), rows = test_case[2] * capacity,
              has_nan = test_case.data == nearly_empty](size_t i) -> float {
        if (slope == 0 && !has_nan) return real(i);
        const double along = 1.0 * (i / size % capacity) / lengths(i / size / rows);
        if (has_nan && along >= 1) return NAN;
        return slope != 0 && i % size == 0 ? slope * (2 * along - 1) : real(i);
      };
    };
    const double slope = slope_of(test_case);
    const auto query = [=, real = random.reals(-3, 3)](size_t i) {
      return slope != 0 && i % size == 0 ? ramp : real(i);
    };
    return std::tuple{input<float>("q", fresh, query),
                      input<__nv_bfloat16>("key_cache", cache, entries(3, slope)),
                      input<__nv_bfloat16>("value_cache", cache, entries(1, 0)),
                      input<int>("lengths", {batch}, lengths),
                      output<float>("out", fresh).within(tolerance(test_case)),
                      scalar(static_cast<int>(batch)),
                      scalar(static_cast<int>(test_case[1])),
                      scalar(static_cast<int>(test_case[2])),
                      scalar(static_cast<int>(size)),
                      scalar(static_cast<int>(capacity))};
  }

  /// One head's output, from the first `length` keys and values.
  static std::vector<double> attend(std::span<const float> query, const __nv_bfloat16* keys,
                                    const __nv_bfloat16* values, int length, double scale) {
    const size_t size = query.size();
    std::vector<double> scores(length);
    for (int key = 0; key < length; ++key) {
      double dot = 0;
      for (size_t col = 0; col < size; ++col)
        dot += double{query[col]} * __bfloat162float(keys[key * size + col]);
      scores[key] = dot * scale;
    }
    const double peak = std::ranges::max(scores);
    double total = 0;
    std::vector<double> mix(size);
    for (int key = 0; key < length; ++key) {
      const double weight = std::exp(scores[key] - peak);
      total += weight;
      for (size_t col = 0; col < size; ++col)
        mix[col] += weight * __bfloat162float(values[key * size + col]);
    }
    for (double& sum : mix) sum /= total;
    return mix;
  }

  static void reference(const float* q, const __nv_bfloat16* key_cache,
                        const __nv_bfloat16* value_cache, const int* lengths, float* out, int batch,
                        int heads, int kv_heads, int head_size, int capacity) {
    const size_t size = head_size;
    const auto one_head = [&](size_t index, size_t /*next*/) {
      const size_t start = index / (heads / kv_heads) * capacity * size;
      std::ranges::copy(attend({q + index * size, size}, key_cache + start, value_cache + start,
                               lengths[index / heads], 1 / std::sqrt(size)),
                        out + index * size);
    };
    in_parallel(size_t{1} * batch * heads, one_head, 1);
  }

  // Looks for the mistake that gives every head.
  static void review(Review& review, const float* q, const __nv_bfloat16* key_cache,
                     const __nv_bfloat16* value_cache, const int* lengths, float* out, int batch,
                     int heads, int kv_heads, int head_size, int capacity) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const size_t size = head_size;
    if (review.test_case().data == nearly_empty &&
        std::any_of(out, out + size * batch * heads, [](float x) { return std::isnan(x); })) {
      return review.observe(
          "In this case the caches hold NaN past each length, and 0 * NaN is NaN.");
    }
    struct Mistake {
      const char* advice;
      bool heads_in_turn = false;
      bool first_kv_head = false;
      int more_keys = 0;
      bool unscaled = false;
    };
    const auto comes_from = [&](const Mistake& mistake) {
      for (int index = 0; index < batch * heads; ++index) {
        const int sequence = index / heads;
        const int kv_head =
            mistake.heads_in_turn ? index % kv_heads : index % heads / (heads / kv_heads);
        const size_t start =
            size * capacity * (sequence * kv_heads + (mistake.first_kv_head ? 0 : kv_head));
        const auto row = attend({q + index * size, size}, key_cache + start, value_cache + start,
                                std::clamp(lengths[sequence] + mistake.more_keys, 1, capacity),
                                mistake.unscaled ? 1 : 1 / std::sqrt(size));
        if (!compare(std::span(out + index * size, size), row, tolerance(review.test_case())))
          return false;
      }
      return true;
    };
    const char* one_key = "That is the first value alone. Mix all of them, up to the length.";
    const Mistake mistakes[] = {
        {.advice = one_key, .more_keys = -capacity},
        {.advice = one_key, .first_kv_head = true, .more_keys = -capacity},
        {.advice = "Every head has used the first kv head of its sequence.", .first_kv_head = true},
        {.advice = "The heads were dealt to the kv heads in turn, by h % kv_heads. A group is "
                   "neighbours: h / (heads / kv_heads).",
         .heads_in_turn = true},
        {.advice = "Stale entries were counted. Stop at lengths[sequence].", .more_keys = capacity},
        {.advice = "The newest key, at length - 1, was left out.", .more_keys = -1},
        {.advice = "Divide the dot products by sqrt(head_size).", .unscaled = true}};
    for (const Mistake& mistake : mistakes) {
      if (comes_from(mistake)) return review.advise(mistake.advice);
    }
  }
};

}  // namespace warpcamp::harness

#pragma once

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "merge.hpp"
#include "sorted_keys.hpp"

namespace warpcamp::harness {

struct Merge {
  using Function = decltype(lab::merge);
  using Pairs = std::vector<std::pair<int, int>>;
  static constexpr const char* size_names[] = {"a_size", "b_size"};

  static Cases cases() {
    using namespace runs;
    constexpr size_t most = 1 << 30;
    return {{{1, 0}, Scale::tiny, small_keys},
            {{0, 3}, Scale::tiny, small_keys},
            {{2, 3}, Scale::tiny, small_keys},
            {{21, 12}, Scale::tiny, small_keys},
            {{300, 211}, Scale::tiny, small_keys},
            {{2, 3001}, Scale::tiny, small_keys},
            {{19, 30}, Scale::tiny, equal_keys},
            {{45, 37}, Scale::tiny, extreme_keys},
            {.sizes = {60'001, 40'002}, .scale = Scale::small, .counted = true},
            {{9001, 7}, Scale::small},
            {{0, 9001}, Scale::small},
            {{9001, 8000}, Scale::small, small_keys},
            {{5000, 7001}, Scale::small, equal_keys},
            {{5000, 7001}, Scale::small, extreme_keys},
            {{9001, 8000}, Scale::small, bursts},
            {{5000, 7001}, Scale::small, a_below_b},
            {{8192, 8192}, Scale::small, b_below_a},
            {{300'007, 200'003}, Scale::medium, small_keys},
            {{1'000'003, 2'000'003}, Scale::large, bursts},
            {{(1 << 24) + 1027, 1009}, Scale::large},
            {{9'000'011, 8'000'009}, Scale::large, small_keys},
            {{most, 0}, Scale::limit},
            {{most / 2, most / 2}, Scale::limit}};
  }

  // Values are random, so two pairs that change places show even where their keys are equal.
  static auto arguments(const Case& test_case, Random& random) {
    const size_t a_size = test_case[0];
    const size_t b_size = test_case[1];
    const int largest = test_case.scale == Scale::tiny ? 9999 : INT_MAX;
    return std::tuple{
        input_from<int>("a_keys", {a_size}, runs::sorted_keys(test_case.data, true, random)),
        input<int>("a_values", {a_size}, random.integers(-largest, largest)),
        scalar(static_cast<int>(a_size)),
        input_from<int>("b_keys", {b_size}, runs::sorted_keys(test_case.data, false, random)),
        input<int>("b_values", {b_size}, random.integers(-largest, largest)),
        scalar(static_cast<int>(b_size)),
        output<int>("keys", {a_size + b_size}),
        output<int>("values", {a_size + b_size})};
  }

  static void reference(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                        const int* b_values, int b_size, int* keys, int* values) {
    for (int i = 0, j = 0; i + j < a_size + b_size;) {
      const bool takes_a = j == b_size || (i < a_size && a_keys[i] <= b_keys[j]);
      keys[i + j] = takes_a ? a_keys[i] : b_keys[j];
      values[i + j] = takes_a ? a_values[i] : b_values[j];
      ++(takes_a ? i : j);
    }
  }

  static Pairs pairs_of(const int* keys, const int* values, int size) {
    Pairs pairs(size);
    for (int i = 0; i < size; ++i) pairs[i] = {keys[i], values[i]};
    return pairs;
  }

  static void review(Review& review, const int* a_keys, const int* a_values, int a_size,
                     const int* b_keys, const int* b_values, int b_size, int* keys, int* values) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const int size = a_size + b_size;
    Pairs actual = pairs_of(keys, values, size);
    Pairs b_first(size);
    std::ranges::merge(pairs_of(b_keys, b_values, b_size), pairs_of(a_keys, a_values, a_size),
                       b_first.begin(), [](auto x, auto y) { return x.first < y.first; });
    if (actual == b_first) {
      return review.advise("Where keys are equal, b's pairs come first. a's have to.");
    }
    const bool are_keys_right = std::equal(keys, keys + size, review.expected(keys));
    std::ranges::sort(actual);
    std::ranges::sort(b_first);
    if (actual == b_first) {
      review.observe(are_keys_right
                         ? "Every pair is there, but those with equal keys are in another order."
                         : "Every pair is there, but the keys are not in order.");
    } else if (are_keys_right) {
      review.observe("The keys are right, but some values are missing.");
    }
  }
};

}  // namespace warpcamp::harness

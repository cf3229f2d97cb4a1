#pragma once

#include <algorithm>
#include <cmath>

#include <warpcamp/lab/problem.hpp>

#include "group-by.hpp"

namespace warpcamp::harness {

struct GroupBy {
  using Function = decltype(lab::group_by);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() {
    Cases cases = vector_cases();
    std::erase_if(cases, [](const Case& each) { return each.scale == Scale::huge; });
    for (const char* data : {"one key", "all keys differ"}) {
      cases.push_back({{4099}, Scale::tiny, data});
      cases.push_back({{1'000'003}, Scale::large, data});
    }
    cases.push_back({{100'003}, Scale::small, "long groups"});
    cases.push_back({{1009}, Scale::tiny, "real numbers"});
    return cases;
  }

  static size_t typical_length(const Case& test_case) {
    if (test_case.data == "all keys differ") return 1;
    if (test_case.data == "long groups") return 5000;
    return test_case[0] < 1000 ? 4 : 100;
  }

  // A new group starts at a random place in each stretch of rows. Keys have gaps, and both signs.
  static auto sorted_keys(const Case& test_case, Random& random) {
    const size_t stretch = typical_length(test_case);
    const bool one_key = test_case.data == "one key";
    return [=, start = random.integers(0, static_cast<int>(stretch) - 1),
            gap = random.integers(0, 2), lowest = random.integer(-20, -1)](size_t i) {
      const bool has_started = static_cast<int>(i % stretch) >= start(i / stretch);
      const int group = one_key ? 0 : static_cast<int>(i / stretch) + (has_started ? 1 : 0);
      return lowest + 3 * group + gap(group);
    };
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const bool exact = test_case.data != "real numbers";
    const auto value = [exact, digit = random.integers(1, 9), real = random.reals(0.5, 1)](
                           size_t i) { return exact ? digit(i) : real(i); };
    // Sums of digits are exact in any order, which leaves the division: up to 4 roundoffs if it is
    // the fast kind, and 1 for the reference. Each addition of positive reals adds at most 1 more.
    const double roundoffs = 5.0 + (exact ? 0 : 2 * typical_length(test_case));
    return std::tuple{input<int>("keys", {n}, sorted_keys(test_case, random)),
                      input<float>("values", {n}, value),
                      output<int>("group_keys", {n}).with_unused_tail(),
                      output<float>("means", {n})
                          .within({.relative = roundoffs * float_roundoff})
                          .with_unused_tail(),
                      output<size_t>("groups", {}).in(Memory::host),
                      scalar(n)};
  }

  static void reference(const int* keys, const float* values, int* group_keys, float* means,
                        size_t* groups, size_t n) {
    size_t group = 0;
    for (size_t first = 0, last = 0; first < n; first = last, ++group) {
      double sum = 0;
      for (; last < n && keys[last] == keys[first]; ++last) sum += values[last];
      group_keys[group] = keys[first];
      means[group] = static_cast<float>(sum / static_cast<double>(last - first));
    }
    *groups = group;
  }

  static void review(Review& review, const int* keys, const float* /*values*/, int* group_keys,
                     float* means, size_t* groups, size_t n) {
    if (!review.failed()) return;
    const float* expected = review.expected(means);
    const size_t count = *review.expected(groups);
    const size_t group = std::mismatch(means, means + count, expected).first - means;
    if (group == count) return;
    const auto [first, last] = std::equal_range(keys, keys + n, review.expected(group_keys)[group]);
    const double sum = expected[group] * static_cast<double>(last - first);
    if (last - first > 1 && Tolerance{.relative = 1e-4}.admits(means[group], sum)) {
      review.advise("That is the group's sum. Divide it by the number of rows in the group.");
    } else if (means[group] == std::floor(expected[group])) {
      review.advise("That is the mean rounded down. Is the sum kept, or divided, as an integer?");
    }
  }
};

}  // namespace warpcamp::harness

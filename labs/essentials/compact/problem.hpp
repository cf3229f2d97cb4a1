#pragma once

#include <algorithm>
#include <climits>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "compact.hpp"

namespace warpcamp::harness {

struct Compact {
  using Function = decltype(lab::compact);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() {
    Cases cases = vector_cases();
    cases.back().data = "nearly all kept";  // so that places in `out` pass 2^31 too
    for (const char* data : {"all kept", "none kept", "few kept"}) {
      cases.push_back({{33}, Scale::tiny, data});
      cases.push_back({{20'011}, Scale::small, data});
    }
    cases.push_back({{(1 << 22) + 5}, Scale::large, "few kept"});
    cases.push_back({{UINT_MAX}, Scale::limit});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // Small values are easy to read, and often equal the threshold. Large ones seldom repeat, so
    // that an element in the wrong place shows.
    const int limit = test_case.scale == Scale::tiny ? 99 : 100'000'000;
    int threshold = random.integer(-9, 9);
    if (test_case.data == "all kept") threshold = INT_MIN;  // no padding value is below this
    if (test_case.data == "nearly all kept") threshold = 9 - limit;
    if (test_case.data == "few kept") threshold = limit - limit / 2000;
    if (test_case.data == "none kept") threshold = limit + 1;
    return std::tuple{input<int>("in", {n}, random.integers(-limit, limit)),
                      output<int>("out", {n}).with_unused_tail(), output<unsigned>("count", {}),
                      scalar(n), scalar(threshold)};
  }

  static void reference(const int* in, int* out, unsigned* count, size_t n, int threshold) {
    *count = std::copy_if(in, in + n, out, [=](int value) { return value >= threshold; }) - out;
  }

  static void review(Review& review, const int* in, int* out, unsigned* count, size_t n,
                     int threshold) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const unsigned kept = *review.expected(count);
    const auto sorted = [kept](const int* first) {
      std::vector<int> copy(first, first + kept);
      std::ranges::sort(copy);
      return copy;
    };
    const auto is_without_equals = [&] {
      std::vector<int> above;
      std::copy_if(in, in + n, std::back_inserter(above),
                   [=](int value) { return value > threshold; });
      return std::ranges::equal(above, std::span(out, *count));
    };
    if (*count == kept && sorted(out) == sorted(review.expected(out))) {
      review.observe(
          "The right elements are there, in another order.  Each one's place is the number of kept "
          "elements before it in the input.");
    } else if (*count < kept && is_without_equals()) {
      review.advise("Elements that equal the threshold are kept too.");
    }
  }
};

}  // namespace warpcamp::harness

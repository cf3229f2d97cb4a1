#pragma once

#include <algorithm>
#include <numeric>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "scan.hpp"

namespace warpcamp::harness {

struct Scan {
  using Function = decltype(lab::scan);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() {
    Cases cases = vector_cases();
    cases.push_back({{4099}, Scale::tiny, "sums that wrap round"});
    cases.push_back({{100'003}, Scale::small, "sums that wrap round"});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // Single digits keep a small failing case easy to add up by hand.
    const bool digits = test_case.data.empty() && test_case.scale <= Scale::small;
    const auto value = [digits, digit = random.integers(1, 9), bits = random.bits()](size_t i) {
      return digits ? digit(i) : bits(i);
    };
    return std::tuple{input<unsigned>("in", {n}, value), output<unsigned>("out", {n}), scalar(n)};
  }

  static void reference(const unsigned* in, unsigned* out, size_t n) {
    std::inclusive_scan(in, in + n, out);
  }

  static void review(Review& review, const unsigned*, unsigned* out, size_t n) {
    if (!review.failed()) return;
    const unsigned* expected = review.expected(out);
    const size_t first_wrong = std::mismatch(out, out + n, expected).first - out;
    const auto starts_again = [&] {
      const size_t count = std::min<size_t>(n - first_wrong, 32);
      const auto lacks_carry = [&](unsigned actual, unsigned wanted) {
        return actual == wanted - expected[first_wrong - 1];
      };
      return std::equal(out + first_wrong, out + first_wrong + count, expected + first_wrong,
                        lacks_carry);
    };
    // Later tiles may go wrong in more ways, if the same code scans their totals.
    if (n > 1 && out[0] == 0 && std::equal(out + 1, out + std::min<size_t>(n, 256), expected)) {
      review.advise("That is an exclusive scan. Here out[i] includes in[i].");
    } else if (first_wrong == 0 || first_wrong % 32 != 0) {
      return;
    } else if (starts_again()) {
      review.advise("The sum starts again at element " + std::to_string(first_wrong) +
                    ". Each warp and block has to add the total of all that come before it.");
    } else {
      review.observe("The sums go wrong at element " + std::to_string(first_wrong) +
                     ", a multiple of 32, as where a warp or a tile begins.");
    }
  }
};

}  // namespace warpcamp::harness

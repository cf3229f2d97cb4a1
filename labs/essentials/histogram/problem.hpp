#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "histogram.hpp"

namespace warpcamp::harness {

struct Histogram {
  using Function = decltype(lab::histogram);
  static constexpr const char* size_names[] = {"n"};
  static constexpr size_t bins = 256;

  static Cases cases() {
    Cases cases = vector_cases();
    cases.push_back({{4099}, Scale::tiny, "skewed"});
    cases.push_back({{100'003}, Scale::small, "skewed"});
    // Enough of one value to overflow any 8-bit or 16-bit private counter.
    cases.push_back({{(size_t{1} << 26) + 19}, Scale::large, "skewed"});
    cases.push_back({{UINT_MAX}, Scale::limit});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // In skewed input nine bytes in ten are the same, as in the background of an image.
    const auto byte = [skewed = test_case.data == "skewed", common = random.integer(0, 255),
                       any = random.integers(0, 255), tenth = random.integers(0, 9)](size_t i) {
      return skewed && tenth(i) > 0 ? common : any(i);
    };
    return std::tuple{input<unsigned char>("bytes", {n}, byte), output<unsigned>("counts", {bins}),
                      scalar(n)};
  }

  static void reference(const unsigned char* bytes, unsigned* counts, size_t n) {
    std::fill_n(counts, bins, 0);
    for (size_t i = 0; i < n; ++i) ++counts[bytes[i]];
  }

  static void review(Review& review, const unsigned char* bytes, unsigned* counts, size_t n) {
    if (!review.failed()) return;
    const size_t total = std::accumulate(counts, counts + bins, size_t{0});
    if (total >= n) return;
    std::array<unsigned, bins> of_prefix{};
    reference(bytes, of_prefix.data(), total);
    if (std::equal(of_prefix.begin(), of_prefix.end(), counts)) {
      review.advise_partial(total, n, sizeof *bytes);
    } else {
      review.observe("The counts add up to " + std::to_string(total) + " of " + std::to_string(n) +
                     '.');
    }
  }
};

}  // namespace warpcamp::harness

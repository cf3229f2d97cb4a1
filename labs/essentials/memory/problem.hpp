#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include <warpcamp/lab/problem.hpp>

#include "memory.hpp"

namespace warpcamp::harness {

struct HostSum {
  using Function = decltype(lab::memory);
  static constexpr const char* size_names[] = {"n"};

  // The indexing is the starter's, so a huge case would teach nothing for its 24 GB.
  static Cases cases() {
    Cases cases = vector_cases();
    std::erase_if(cases, [](const Case& each) { return each.scale == Scale::huge; });
    return cases;
  }

  // One addition rounds the same way everywhere, so there is no tolerance.
  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    return std::tuple{input<float>("a", {n}, random.reals(1, 2)).in(Memory::host),
                      input<float>("b", {n}, random.reals(2, 4)).in(Memory::host),
                      output<float>("sum", {n}).in(Memory::host), scalar(n)};
  }

  static void reference(const float* a, const float* b, float* sum, size_t n) {
    std::transform(a, a + n, b, sum, std::plus{});
  }

  static void review(Review& review, const float* /*a*/, const float* /*b*/, float* sum, size_t n) {
    if (!review.failed()) return;
    // An output starts as one byte repeated, which makes a float far outside the sums' range.
    const auto* bytes = reinterpret_cast<const char*>(sum);
    const auto* end = bytes + n * sizeof(float);
    const auto is_untouched_from = [&](const char* first) {
      return std::abs(sum[n - 1]) > 1e6F && std::count(first, end, end[-1]) == end - first;
    };
    if (is_untouched_from(bytes)) {
      review.advise(
          "Nothing reached the host's sum. Is the result copied back after the kernel, "
          "with the destination first, as in memcpy?");
    } else if (is_untouched_from(bytes + n)) {
      review.advise(
          "Only n bytes came back, a quarter of the array. cudaMemcpy takes sizes in "
          "bytes: is sizeof(float) missing?");
    }
  }
};

}  // namespace warpcamp::harness

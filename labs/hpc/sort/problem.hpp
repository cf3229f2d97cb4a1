#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "sort.hpp"

namespace warpcamp::harness {

struct Sort {
  using Function = decltype(lab::sort);
  static constexpr const char* size_names[] = {"n"};
  static constexpr const char* few_digits = "bytes of 0 and 255";
  static constexpr const char* skewed = "skewed";
  static constexpr const char* sorted = "sorted";
  static constexpr const char* equal = "equal";

  // Random keys seldom share a digit, so they alone would not show an unstable pass in a short
  // array. Bytes of 0 and 255 also give long runs of one digit, and the keys that serve as padding.
  static Cases cases() {
    return {{{1}},
            {{33}},
            {{1009}},
            {{300}, Scale::tiny, few_digits},
            {.sizes = {70'001}, .scale = Scale::small, .counted = true},
            {{2555}, Scale::small},
            {{4099}, Scale::small},
            {{8192}, Scale::small},
            {{600'011}, Scale::medium},
            {{2'147'483'647}, Scale::limit},
            {{1 << 20}, Scale::large},
            {{3'000'017}, Scale::large, few_digits},
            {{3'000'017}, Scale::large, skewed},
            {{(1 << 24) + 1027}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    const auto key = [has_few_digits = test_case.data == few_digits,
                      is_skewed = test_case.data == skewed,
                      gap = test_case.data == sorted ? (size_t{1} << 32) / n : 0,
                      is_equal = test_case.data == equal, bits = random.bits()](size_t i) {
      const std::uint64_t word = bits(is_equal ? 0 : i);
      if (gap != 0) return i * gap + word % gap;
      if (has_few_digits) return (word & 0x01010101) * 255;
      return is_skewed ? word & word >> 32 : word;  // a skewed key has a quarter of its bits set
    };
    return std::tuple{input<unsigned>("in", {n}, key), output<unsigned>("out", {n}), scalar(n)};
  }

  // std::sort, after dealing the keys into buckets by their top bits so that all cores can share
  // it.
  static void reference(const unsigned* in, unsigned* out, size_t n) {
    constexpr int shift = 22;
    constexpr size_t buckets = size_t{1} << (32 - shift);
    constexpr size_t piece = 1 << 20;
    std::vector next((n + piece - 1) / piece, std::vector<size_t>(buckets));
    const auto count = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) ++next[first / piece][in[i] >> shift];
    };
    in_parallel(n, count, piece);

    size_t start = 0;
    for (size_t bucket = 0; bucket < buckets; ++bucket) {
      for (auto& counts : next) start += std::exchange(counts[bucket], start);
    }
    const auto deal = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) out[next[first / piece][in[i] >> shift]++] = in[i];
    };
    in_parallel(n, deal, piece);

    const auto& ends = next.back();
    const auto sort_bucket = [&](size_t bucket, size_t) {
      std::sort(out + (bucket > 0 ? ends[bucket - 1] : 0), out + ends[bucket]);
    };
    in_parallel(buckets, sort_bucket, 1);
  }

  static void review(Review& review, const unsigned* in, unsigned* out, size_t n) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const auto is_sorted_by = [&](auto part) {
      return std::ranges::is_sorted(out, out + n, {}, part);
    };
    std::vector<unsigned> keys(out, out + n);
    std::ranges::sort(keys);
    if (!std::equal(keys.begin(), keys.end(), review.expected(out))) {
      review.observe("out does not hold the same keys as in.");
    } else if (std::equal(in, in + n, out)) {
      review.advise("out is a plain copy of in.");
    } else if (is_sorted_by([](unsigned key) { return static_cast<int>(key); })) {
      review.advise("That is the order of signed integers. These keys are unsigned.");
    } else if (is_sorted_by([](unsigned key) { return key << 8; })) {
      review.advise(
          "The keys are in order but for their top byte. Is the last pass missing, or does it "
          "write to the scratch array?");
    } else if (is_sorted_by([](unsigned key) { return key >> 24; })) {
      review.advise(
          "The keys are in order by their top byte, but not below it. Is each pass stable? Keys "
          "with the same digit must keep the order that they came in.");
    } else if (is_sorted_by([](unsigned key) { return key & 255; })) {
      review.advise(
          "The keys are in order by their lowest byte. The last pass has the last word, so go "
          "from the lowest digit up.");
    }
  }
};

}  // namespace warpcamp::harness

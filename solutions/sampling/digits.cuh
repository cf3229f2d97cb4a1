// The search for a key, ten bits at a time, and the three searches that choose a token.
#pragma once

#include "block.cuh"

namespace {

constexpr int digit_bits = 10;
constexpr int bins = 1 << digit_bits;
static_assert(bins == most_threads && key_bits % digit_bits == 0);

// The keys that begin with some digits, or in the end a single one.
struct Range {
  Key first;
  unsigned before;  // the sum of the measures of all lower keys
  unsigned inside;
};

// The token at which the running sum of measure(key) exceeds `bound`, or the last that adds to it.
// key_at(i) gives the `count` candidates, in any order.
template <class Keys, class Measure>
__device__ Range find(unsigned bound, Keys key_at, int count, Measure measure) {
  __shared__ unsigned sums[bins];
  __shared__ Range narrowed;
  Range range{0, 0, ~0U};
  bool is_found = false;
  for (int shift = key_bits - digit_bits; shift >= 0 && !is_found; shift -= digit_bits) {
    sums[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += most_threads) {
      const Key key = key_at(i);
      const Key digit = (key - range.first) >> shift;  // A lower key wraps round, to a huge one.
      if (digit >= bins) continue;
      const unsigned amount = measure(key);
      atomicAdd(&sums[digit], amount);
      if (amount == range.inside) {  // No other token of the range counts.
        narrowed.first = key;
        is_found = true;
      }
    }
    is_found = __syncthreads_or(is_found);

    if (!is_found) {
      const unsigned inside = sums[threadIdx.x];
      const Scanned scanned = block_scan(inside);
      const unsigned before = range.before + scanned.before;
      bound = min(bound, range.before + scanned.total - 1);
      if (before <= bound && bound < before + inside) {
        narrowed = {range.first + (Key{threadIdx.x} << shift), before, inside};
      }
      __syncthreads();
    }
    range = narrowed;
  }
  return range;
}

// `peak` is the row's highest logit, and `total` the sum of all its weights.
template <class Keys>
__device__ Key choose(const Call& call, float peak, float total, Keys key_at, int count) {
  // Whole numbers add up to the same in any order, so a range's bins add up to just what it had.
  constexpr unsigned units = 1U << 31;
  const auto weight = [peak, scale = 1 / call.temperature, each = units / total](Key key) {
    return __float2uint_rn(__expf((logit_of(key) - peak) * scale) * each);
  };
  unsigned kept = units;
  const auto find_share = [&](float share) {
    return find(min(__float2uint_rz(share * kept), kept - 1), key_at, count, weight);
  };

  if (call.top_k > 0) {
    const Key last = find(call.top_k - 1, key_at, count, [](Key /*key*/) { return 1U; }).first;
    unsigned sum = 0;
    for (int i = threadIdx.x; i < count; i += most_threads) {
      if (const Key key = key_at(i); key <= last) sum += weight(key);
    }
    kept = block_sum(sum);
  }
  if (call.top_p < 1) {
    const Range last = find_share(call.top_p);
    kept = last.before + last.inside;
  }
  return find_share(call.randoms[blockIdx.x]).first;
}

}  // namespace

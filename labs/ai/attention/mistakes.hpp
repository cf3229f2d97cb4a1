// The lab's algorithm in float, with each of the usual mistakes, so that a review can recognise
// them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "reference.hpp"

namespace warpcamp::harness::attention {

// clang-format off
enum class Slip { no_scale, no_mask, sees_next_key, hides_own_key, drops_last_tile, forgets_earlier_tiles,
                  mix_not_rescaled, total_not_rescaled, nothing_rescaled, no_peak, peak_from_zero, peak_falls };
// clang-format on

inline constexpr const char* rescale =
    "When the peak rises, both the total and the mix have to be rescaled.";

inline constexpr std::pair<Slip, const char*> explanations[] = {
    {Slip::no_scale, "That is the answer for bare dot products. Multiply them by score_scale."},
    {Slip::no_mask, "Each query has seen the keys that come after it: the mask is missing."},
    {Slip::sees_next_key, "Each query has seen a key that comes after it: the mask is off by one."},
    {Slip::hides_own_key, "No query has seen its own key: the mask is off by one."},
    {Slip::drops_last_tile, "A query at the start of a tile has its last tile left out."},
    {Slip::forgets_earlier_tiles,
     "Only the last tile counts. Carry the total and the mix from each to the next."},
    {Slip::mix_not_rescaled, rescale},
    {Slip::total_not_rescaled, rescale},
    {Slip::nothing_rescaled, rescale},
    {Slip::no_peak,
     "exp() of these scores gives 0 and infinity. Subtract the highest score so far."},
    {Slip::peak_from_zero,
     "The peak starts from 0, above all these scores. Subtract the highest score so far, and start "
     "that from -INFINITY."},
    {Slip::peak_falls,
     "Where the scores fall, the outputs overflow after the first tile. Is the new peak the higher "
     "of the old one and this tile's?"}};

using Row = std::array<float, AttentionHead::size>;

/// One query's output, from keys that are taken `tile` at a time.
inline Row attend_with(Slip slip, const AttentionHead& head, int query, int tokens, int tile) {
  int seen = query + 1 + (slip == Slip::sees_next_key) - (slip == Slip::hides_own_key);
  if (slip == Slip::no_mask) seen = tokens;
  if (slip == Slip::drops_last_tile && query >= tile && query % tile < 16)
    seen = query / tile * tile;
  seen = std::min(seen, tokens);
  const auto score = [&](int key) {
    return static_cast<float>(head.dot(query, key) *
                              (slip == Slip::no_scale ? 1 : lab::score_scale));
  };

  float peak = slip == Slip::peak_from_zero || slip == Slip::no_peak ? 0 : -INFINITY;
  float total = 0;
  Row mix{};
  for (int first = slip == Slip::forgets_earlier_tiles ? query / tile * tile : 0; first < seen;
       first += tile) {
    const int last = std::min(first + tile, seen);
    float new_peak = slip == Slip::peak_falls ? -INFINITY : peak;
    for (int key = first; key < last && slip != Slip::no_peak; ++key)
      new_peak = std::max(new_peak, score(key));
    const float shrink = slip == Slip::nothing_rescaled ? 1 : std::exp(peak - new_peak);
    peak = new_peak;
    if (slip != Slip::total_not_rescaled) total *= shrink;
    for (float& sum : mix) sum *= slip == Slip::mix_not_rescaled ? 1 : shrink;
    for (int key = first; key < last; ++key) {
      const float weight = std::exp(score(key) - peak);
      total += weight;
      for (size_t col = 0; col < mix.size(); ++col)
        mix[col] += weight * static_cast<float>(head.value(key, col));
    }
  }
  for (float& sum : mix) sum /= total;
  return mix;
}

}  // namespace warpcamp::harness::attention

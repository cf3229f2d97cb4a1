// The loops over all 32 lanes that nearly every instruction runs, in the widest vectors at hand.
#pragma once

#include "operations/operations.hpp"
#include "support/lanes.hpp"

namespace warpcamp::sim {

Mask true_lanes(const Lanes& predicate);

/// The bits that are set in any lane.
u64 any_bits(const Lanes& values);

/// Whether every lane lies in [start, start + last].
bool are_all_within(const Lanes& values, u64 start, u64 last);

inline constexpr int quad_count = warp_size / 4;
using QuadOffsets = std::array<u64, quad_count>;

Quads pattern_of(const Lanes& addresses);
void load_quads(Lanes& destination, const u8* bytes, const QuadOffsets& offsets, Quads pattern);

/// To consecutive words. Returns the lanes that changed what was there.
Mask store_quads(const Lanes& source, u8* bytes, const QuadOffsets& offsets);

void broadcast(Lanes& destination, Mask mask, u64 value);

/// (source + offset) & kept | added, in the lanes of `mask`.
void rebase(Lanes& destination, Mask mask, const Lanes& source, u64 offset, u64 kept, u64 added);

inline void copy_lanes(Lanes& destination, Mask mask, const Lanes& source) {
  rebase(destination, mask, source, 0, UINT64_MAX, 0);
}

/// Sets `destination` to `value(lane)` in the lanes of `mask`.
template <class Value>
void fill_lanes(Lanes& destination, Mask mask, Value value) {
  if (mask == all_lanes) {
#pragma GCC unroll 8
    for (int lane = 0; lane < warp_size; ++lane) destination[lane] = value(lane);
  } else {
    for (const int lane : LanesOf{mask}) destination[lane] = value(lane);
  }
}

}  // namespace warpcamp::sim

#include "machine/whole_warp.hpp"

#include <cstring>

// None of these may throw: GCC 12 loses the exceptions of a function that has clones.
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define VECTORISED
#endif

namespace warpcamp::sim {

VECTORISED Mask true_lanes(const Lanes& predicate) {
  static constexpr Lanes bits = [] {
    Lanes table{};
    for (int lane = 0; lane < warp_size; ++lane) table[lane] = lane_bit(lane);
    return table;
  }();
  u64 mask = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) mask |= -(predicate[lane] & 1) & bits[lane];
  return static_cast<Mask>(mask);
}

VECTORISED u64 any_bits(const Lanes& values) {
  u64 bits = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) bits |= values[lane];
  return bits;
}

VECTORISED bool are_all_within(const Lanes& values, u64 start, u64 last) {
  u64 signs = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) {
    signs |= (values[lane] - start) | (start + last - values[lane]);
  }
  return signs >> 63 == 0;
}

using Quad [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = u64;
using Halves [[gnu::vector_size(32)]] = u32;
using Words [[gnu::vector_size(16)]] = u32;

VECTORISED Quads pattern_of(const Lanes& addresses) {
  Quad unlike_same{};
  Quad unlike_consecutive{};
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; lane += 4) {
    const Quad steps = *reinterpret_cast<const Quad*>(&addresses[lane]) - addresses[lane];
    unlike_same |= steps;
    unlike_consecutive |= steps ^ Quad{0, 4, 8, 12};
  }
  if ((unlike_same[1] | unlike_same[2] | unlike_same[3]) == 0) return Quads::same_word;
  const bool is_consecutive =
      (unlike_consecutive[1] | unlike_consecutive[2] | unlike_consecutive[3]) == 0;
  return is_consecutive ? Quads::consecutive_words : Quads::scattered;
}

VECTORISED void load_quads(Lanes& destination, const u8* bytes, const QuadOffsets& offsets,
                           Quads pattern) {
  auto* quads = reinterpret_cast<Quad*>(destination.data());
  if (pattern == Quads::same_word) {
#pragma GCC unroll 8
    for (int quad = 0; quad < quad_count; ++quad) {
      u32 word = 0;
      std::memcpy(&word, bytes + offsets[quad], sizeof word);
      quads[quad] = Quad(Halves{} + word) >> 32;
    }
    return;
  }
#pragma GCC unroll 8
  for (int quad = 0; quad < quad_count; ++quad) {
    Words words;
    std::memcpy(&words, bytes + offsets[quad], sizeof words);
    quads[quad] = Quad(__builtin_shufflevector(words, Words{}, 0, 4, 1, 5, 2, 6, 3, 7));
  }
}

VECTORISED Mask store_quads(const Lanes& source, u8* bytes, const QuadOffsets& offsets) {
  Words changed{};
#pragma GCC unroll 8
  for (int quad = 0; quad < quad_count; ++quad) {
    const auto halves = Halves(*reinterpret_cast<const Quad*>(&source[4 * quad]));
    const Words words = __builtin_shufflevector(halves, halves, 0, 2, 4, 6);
    Words old;
    std::memcpy(&old, bytes + offsets[quad], sizeof old);
    std::memcpy(bytes + offsets[quad], &words, sizeof words);
    changed |= Words(old != words) & Words{1, 2, 4, 8} << (4 * quad);
  }
  return changed[0] | changed[1] | changed[2] | changed[3];
}

VECTORISED void broadcast(Lanes& destination, Mask mask, u64 value) {
  if (mask != all_lanes) {
    for (const int lane : LanesOf{mask}) destination[lane] = value;
    return;
  }
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; lane += 4)
    *reinterpret_cast<Quad*>(&destination[lane]) = Quad{} + value;
}

VECTORISED void rebase(Lanes& destination, Mask mask, const Lanes& source, u64 offset, u64 kept,
                       u64 added) {
  if (mask != all_lanes) {
    for (const int lane : LanesOf{mask})
      destination[lane] = ((source[lane] + offset) & kept) | added;
    return;
  }
#pragma GCC ivdep
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) {
    destination[lane] = ((source[lane] + offset) & kept) | added;
  }
}

}  // namespace warpcamp::sim

#undef VECTORISED

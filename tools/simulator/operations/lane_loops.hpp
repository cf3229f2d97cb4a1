// Turns a function of one lane's values, such as `float add(float a, float b)`, into an
// OperationFunction. The function may take Modifiers as its last parameter.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "operations/operations.hpp"

// Marks a function that may be called only if has_wide_vectors().
#ifdef __x86_64__
#define WARPCAMP_WIDE_VECTORS [[gnu::target("avx2,fma"), gnu::flatten]]
#else
#define WARPCAMP_WIDE_VECTORS [[gnu::flatten]]
#endif

namespace warpcamp::sim {

inline bool has_wide_vectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

template <class T>
inline constexpr u32 width = 8 * sizeof(T);

constexpr u64 low_bits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

// The low `bits` of a value, from 1 to 64 of them, as a signed or an unsigned number.
constexpr s64 extend(u64 value, int bits, bool with_sign) {
  value <<= 64 - bits;
  return with_sign ? static_cast<s64>(value) >> (64 - bits)
                   : static_cast<s64>(value >> (64 - bits));
}

template <class T>
T from_lane(u64 lane) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<u32>(lane));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(lane);
  } else if constexpr (std::is_same_v<T, bool>) {
    return (lane & 1) != 0;
  } else {
    return static_cast<T>(lane);
  }
}

template <class T>
u64 to_lane(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<u32>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<u64>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value;
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

namespace detail {

// Half of a lane; the low half comes first.
using HalfLane [[gnu::may_alias]] = u32;
static_assert(std::endian::native == std::endian::little);

template <class T>
inline constexpr bool fits_half_lane = sizeof(T) == 4 || std::is_same_v<T, Modifiers>;

template <class T, bool in_halves>
T argument(Lanes* const* sources, std::size_t source, int index, Modifiers modifiers) {
  if constexpr (std::is_same_v<T, Modifiers>) {
    return modifiers;
  } else if constexpr (in_halves) {
    return from_lane<T>(reinterpret_cast<const HalfLane*>(sources[source])[index]);
  } else {
    return from_lane<T>((*sources[source])[index]);
  }
}

template <auto function, class = decltype(function)>
struct Caller;

template <auto function, class Result, class... Parameters>
struct Caller<function, Result (*)(Parameters...)> {
  static constexpr bool is_narrow = (fits_half_lane<Result> && ... && fits_half_lane<Parameters>);

  // A local copy, which the compiler knows that no result can overwrite.
  static auto sources_of(Lanes* const* operands) {
    std::array<Lanes*, (!std::is_same_v<Parameters, Modifiers> + ...)> sources;
    for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = operands[i + 1];
    return sources;
  }

  // `index` counts lanes, or halves of lanes.
  template <bool in_halves = false>
  static u64 call(Lanes* const* sources, int index, Modifiers m) {
    return call_with<in_halves>(sources, index, m, std::index_sequence_for<Parameters...>{});
  }

  template <bool in_halves, std::size_t... source>
  static u64 call_with(Lanes* const* sources, int index, Modifiers m,
                       std::index_sequence<source...>) {
    return to_lane(function(argument<Parameters, in_halves>(sources, source, index, m)...));
  }
};

inline constexpr Lanes lane_bits = [] {
  Lanes bits{};
  for (int lane = 0; lane < 32; ++lane) bits[lane] = u64{1} << lane;
  return bits;
}();

WARPCAMP_WIDE_VECTORS [[gnu::noinline]] inline void copy_active(const Lanes& from, Lanes& to,
                                                                u32 mask) {
#pragma omp simd
  for (int lane = 0; lane < 32; ++lane) {
    const u64 keep = (mask & lane_bits[lane]) == 0 ? ~u64{0} : 0;
    to[lane] = (to[lane] & keep) | (from[lane] & ~keep);
  }
}

inline constexpr auto low_halves = [] {
  std::array<u32, 64> masks{};
  for (int half = 0; half < 64; half += 2) masks[half] = ~0U;
  return masks;
}();

}  // namespace detail

template <auto function>
[[gnu::flatten]] void each_lane(Lanes* const* operands, u32 mask, Modifiers m) {
  for (; mask != 0; mask &= mask - 1) {
    const int lane = std::countr_zero(mask);
    (*operands[0])[lane] = detail::Caller<function>::call(operands + 1, lane, m);
  }
}

// Two registers are the same or apart, so no lane of these loops depends on another.
template <auto function>
WARPCAMP_WIDE_VECTORS void all_lanes(Lanes* const* operands, u32 mask, Modifiers m) {
  using Caller = detail::Caller<function>;
  Lanes spare;
  Lanes& results = mask == ~0U ? *operands[0] : spare;
  const std::array sources = Caller::sources_of(operands);
  if constexpr (Caller::is_narrow) {
    // Computing the unused upper halves as well is quicker than shuffling the lower ones together.
    auto* halves = reinterpret_cast<detail::HalfLane*>(&results);
#pragma omp simd
    for (int half = 0; half < 64; ++half) {
      halves[half] = static_cast<u32>(Caller::template call<true>(sources.data(), half, m)) &
                     detail::low_halves[half];
    }
  } else {
#pragma omp simd
    for (int lane = 0; lane < 32; ++lane) results[lane] = Caller::call(sources.data(), lane, m);
  }
  if (mask != ~0U) detail::copy_active(results, *operands[0], mask);
}

// For common forms. Inactive lanes are computed too, so the function must accept any bits.
template <auto function>
OperationFunction vectorised() {
  return has_wide_vectors() ? all_lanes<function> : each_lane<function>;
}

}  // namespace warpcamp::sim

// Turns a function of one lane's values, such as `float add(float a, float b)`, into an
// OperationFunction. The function may take Modifiers as its last parameter.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "operations.hpp"

// Marks a function that may be called only if has_wide_vectors().
#ifdef __x86_64__
#define WARPCAMP_WIDE_VECTORS [[gnu::target("avx2,fma"), gnu::flatten]]
#else
#define WARPCAMP_WIDE_VECTORS [[gnu::flatten]]
#endif

namespace warpcamp::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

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

template <class T>
T argument(Lanes* const* operands, std::size_t index, int lane, Modifiers modifiers) {
  if constexpr (std::is_same_v<T, Modifiers>) {
    return modifiers;
  } else {
    return from_lane<T>((*operands[index])[lane]);
  }
}

template <auto function, class = decltype(function)>
struct OneLane;

template <auto function, class Result, class... Parameters>
struct OneLane<function, Result (*)(Parameters...)> {
  using Indices = std::index_sequence_for<Parameters...>;

  template <std::size_t... index>
  static u64 call(Lanes* const* sources, int lane, Modifiers m, std::index_sequence<index...>) {
    return to_lane(function(argument<Parameters>(sources, index, lane, m)...));
  }
};

inline constexpr Lanes lane_bits = [] {
  Lanes bits{};
  for (int lane = 0; lane < 32; ++lane) bits[lane] = u64{1} << lane;
  return bits;
}();

}  // namespace detail

template <auto function>
u64 evaluate(Lanes* const* sources, int lane, Modifiers m) {
  using Call = detail::OneLane<function>;
  return Call::call(sources, lane, m, typename Call::Indices{});
}

template <auto function>
void each_lane(Lanes* const* operands, u32 mask, Modifiers m) {
  for (; mask != 0; mask &= mask - 1) {
    const int lane = std::countr_zero(mask);
    (*operands[0])[lane] = evaluate<function>(operands + 1, lane, m);
  }
}

template <auto function>
WARPCAMP_WIDE_VECTORS void all_lanes(Lanes* const* operands, u32 mask, Modifiers m) {
  Lanes results;
  for (int lane = 0; lane < 32; ++lane) results[lane] = evaluate<function>(operands + 1, lane, m);
  Lanes& destination = *operands[0];
  for (int lane = 0; lane < 32; ++lane) {
    const u64 keep = (mask & detail::lane_bits[lane]) == 0 ? ~u64{0} : 0;
    destination[lane] = (destination[lane] & keep) | (results[lane] & ~keep);
  }
}

// For common forms. Inactive lanes are computed too, so the function must accept any bits.
template <auto function>
OperationFunction vectorised() {
  return has_wide_vectors() ? all_lanes<function> : each_lane<function>;
}

}  // namespace warpcamp::sim

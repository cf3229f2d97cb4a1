// Logic, shifts and bit fields.
#include <algorithm>
#include <bit>
#include <functional>

#include "operations/forms.hpp"
#include "operations/lane_loops.hpp"

namespace warpcamp::sim {
namespace {

template <class Logic, u64 used>
u64 bitwise(u64 a, u64 b) {
  return Logic{}(a, b) & used;
}
template <u64 used>
u64 bit_not(u64 a) {
  return ~a & used;
}
template <class T>
T is_zero(T a) {
  return a == 0;
}
template <class T>
u32 count_ones(T a) {
  return std::popcount(a);
}
template <class T>
u32 count_leading_zeros(T a) {
  return std::countl_zero(a);
}

// Unlike in C++, a shift by the width or more is defined: everything is shifted out.
template <class T>
T shift_left(T a, u32 count) {
  return static_cast<T>(a << (count % width<T>)) & (count < width<T> ? ~T{0} : T{0});
}

template <class T>
T shift_right(T a, u32 count) {
  if constexpr (std::is_signed_v<T>) return a >> (count < width<T> ? count : width<T> - 1);
  return (a >> (count % width<T>)) & (count < width<T> ? ~T{0} : T{0});
}

u32 limit_count(u32 count, Modifiers m) {
  return (m.variant & variant::clamp) != 0 ? std::min(count, 32U) : count % 32;
}

u32 funnel_left(u32 low, u32 high, u32 count, Modifiers m) {
  return (u64{high} << 32 | low) << limit_count(count, m) >> 32;
}

u32 funnel_right(u32 low, u32 high, u32 count, Modifiers m) {
  return (u64{high} << 32 | low) >> limit_count(count, m);
}

u32 bit_mask(u32 start, u32 length, Modifiers m) {
  return low_bits(limit_count(length, m)) << limit_count(start, m);
}

u32 extend_field(u32 a, u32 length, Modifiers m) {
  const int bits = static_cast<int>(limit_count(length, m));
  return bits == 0 ? 0 : extend(a, bits, is_signed(first_type(m)));
}

template <class T>
T reverse(T a) {
  T result = 0;
  for (u32 i = 0; i < width<T>; ++i) result = result << 1 | (a >> i & 1);
  return result;
}

template <class T, bool as_shift>
u32 find_highest(T a) {
  const u64 bits = to_lane<T>(std::is_signed_v<T> && to_lane(a) >> (width<T> - 1) != 0 ? ~a : a);
  if (bits == 0) return ~0U;
  const u32 position = 63 - std::countl_zero(bits);
  return as_shift ? width<T> - 1 - position : position;
}

u32 find_nth_set(u32 bits, u32 base, s32 offset) {
  if (offset == INT32_MIN) return 0;  // As measured.
  if (offset == 0) return base < 32 && (bits >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((bits >> position & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}

// The manual reads only the low byte of a position or length. So does the hardware, for 32 bits.
template <class T>
using FieldCount = std::conditional_t<width<T> == 32, u8, u32>;

template <class T>
T extract_field(T a, FieldCount<T> start, FieldCount<T> length) {
  if (length == 0) return 0;
  const int bits = static_cast<int>(std::min<u32>(length, width<T>));
  return static_cast<T>(extend(shift_right(a, start), bits, std::is_signed_v<T>));
}

template <class T>
T insert_field(T field, T into, FieldCount<T> start, FieldCount<T> length) {
  const T mask = shift_left(static_cast<T>(low_bits(length)), start);
  return (into & ~mask) | (shift_left(field, start) & mask);
}

u32 look_up_logic(u32 a, u32 b, u32 c, u32 truth_table) {
  u32 result = 0;
  for (u32 row = 0; row < 8; ++row) {
    const u32 minterm = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    result |= (truth_table >> row & 1) != 0 ? minterm : 0;
  }
  return result;
}

u32 permute(u32 a, u32 b, u32 selectors) {
  const u64 bytes = u64{b} << 32 | a;
  u32 result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const u32 byte = bytes >> (selectors & 7) * 8 & 0xff;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << i * 8;
  }
  return result;
}

// A named mode is a choice among four sets of selectors, listed here from last to first.
template <u64 choices>
u32 permute_by_mode(u32 a, u32 b, u32 choice) {
  return permute(a, b, static_cast<u32>(choices >> choice % 4 * 16));
}

template <int bits>
void add_logic_forms(FormTable& table, std::string_view type) {
  table.add("and", type, "0*3", vectorised<bitwise<std::bit_and<>, low_bits(bits)>>());
  table.add("or", type, "0*3", vectorised<bitwise<std::bit_or<>, low_bits(bits)>>());
  table.add("xor", type, "0*3", vectorised<bitwise<std::bit_xor<>, low_bits(bits)>>());
  table.add("not", type, "0*2", vectorised<bit_not<low_bits(bits)>>());
}

template <class T>
void add_untyped_field_forms(FormTable& table, std::string_view type) {
  table.add("shl", type, "0 0 u32", vectorised<shift_left<T>>());
  table.add("cnot", type, "0 0", each_lane<is_zero<T>>);
  if constexpr (width<T> >= 32) {
    table.add("popc", type, "u32 0", each_lane<count_ones<T>>);
    table.add("clz", type, "u32 0", each_lane<count_leading_zeros<T>>);
    table.add("brev", type, "0 0", each_lane<reverse<T>>);
    table.add("bfi", type, "0*3 u32*2", each_lane<insert_field<T>>);
  }
}

template <class T>
void add_typed_field_forms(FormTable& table, std::string_view type) {
  table.add("bfind", type, "u32 0", each_lane<find_highest<T, false>>);
  table.add("bfind.shiftamt", type, "u32 0", each_lane<find_highest<T, true>>);
  table.add("bfe", type, "0*2 u32*2", each_lane<extract_field<T>>);
}

}  // namespace

void add_bit_forms(FormTable& table) {
  add_logic_forms<1>(table, "pred");
  add_logic_forms<16>(table, "b16");
  add_logic_forms<32>(table, "b32");
  add_logic_forms<64>(table, "b64");
  add_untyped_field_forms<u16>(table, "b16");
  add_untyped_field_forms<u32>(table, "b32");
  add_untyped_field_forms<u64>(table, "b64");
  add_typed_field_forms<u32>(table, "u32");
  add_typed_field_forms<s32>(table, "s32");
  add_typed_field_forms<u64>(table, "u64");
  add_typed_field_forms<s64>(table, "s64");

  table.add("shr.u16|b16", "0 0 u32", each_lane<shift_right<u16>>);
  table.add("shr.u32|b32", "0 0 u32", vectorised<shift_right<u32>>());
  table.add("shr.u64|b64", "0 0 u32", vectorised<shift_right<u64>>());
  table.add("shr.s16", "0 0 u32", each_lane<shift_right<s16>>);
  table.add("shr.s32", "0 0 u32", vectorised<shift_right<s32>>());
  table.add("shr.s64", "0 0 u32", each_lane<shift_right<s64>>);
  table.add("shf.l.clamp|wrap.b32", "0*3 u32", each_lane<funnel_left>);
  table.add("shf.r.clamp|wrap.b32", "0*3 u32", each_lane<funnel_right>);
  table.add("bmsk.clamp|wrap.b32", "0 u32*2", each_lane<bit_mask>);
  table.add("szext.clamp|wrap.u32|s32", "0 0 u32", each_lane<extend_field>);
  table.add("fns.b32", "0 0 u32 s32", each_lane<find_nth_set>);
  table.add("lop3.b32", "0*4 b8", each_lane<look_up_logic>);

  table.add("prmt.b32", "0*4", each_lane<permute>);
  table.add("prmt.b32.f4e", "0*4", each_lane<permute_by_mode<0x6543'5432'4321'3210>>);
  table.add("prmt.b32.b4e", "0*4", each_lane<permute_by_mode<0x0123'7012'6701'5670>>);
  table.add("prmt.b32.rc8", "0*4", each_lane<permute_by_mode<0x3333'2222'1111'0000>>);
  table.add("prmt.b32.ecl", "0*4", each_lane<permute_by_mode<0x3333'3222'3211'3210>>);
  table.add("prmt.b32.ecr", "0*4", each_lane<permute_by_mode<0x3210'2210'1110'0000>>);
  table.add("prmt.b32.rc16", "0*4", each_lane<permute_by_mode<0x3232'1010'3232'1010>>);
}

}  // namespace warpcamp::sim

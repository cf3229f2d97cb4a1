// Arithmetic on the bytes or half-words of a register, as behind __vadd4 and its relatives.
// Operands with selectors, such as `a.b0123`, are not implemented.
#include <algorithm>
#include <string>

#include "operations/forms.hpp"
#include "operations/lane_loops.hpp"

namespace warpcamp::sim {
namespace {

s64 add(s64 a, s64 b) { return a + b; }
s64 subtract(s64 a, s64 b) { return a - b; }
s64 average(s64 a, s64 b) { return (a + b + (a + b >= 0)) >> 1; }
s64 distance(s64 a, s64 b) { return a > b ? a - b : b - a; }
s64 minimum(s64 a, s64 b) { return std::min(a, b); }
s64 maximum(s64 a, s64 b) { return std::max(a, b); }

// With `.add` the parts' results are added to `c`; otherwise they are packed.
template <class Function>
u32 for_parts(int bits, u32 c, Modifiers m, Function part_at) {
  const bool accumulate = (m.variant & variant::accumulate) != 0;
  u32 result = accumulate ? c : 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const s64 part = part_at(shift);
    result += accumulate ? part : (part & low_bits(bits)) << shift;
  }
  return result;
}

template <int bits, auto function>
u32 arithmetic(u32 a, u32 b, u32 c, Modifiers m) {
  const bool with_sign = is_signed(first_type(m));
  const auto highest = static_cast<s64>(low_bits(bits - with_sign));
  return for_parts(bits, c, m, [&](int shift) {
    const s64 value = function(extend(a >> shift, bits, is_signed(second_type(m))),
                               extend(b >> shift, bits, (m.variant & variant::third_signed) != 0));
    return m.saturate ? std::clamp<s64>(value, with_sign ? -highest - 1 : 0, highest) : value;
  });
}

template <int bits>
u32 compare(u32 a, u32 b, u32 c, Modifiers m) {
  return for_parts(bits, c, m, [&](int shift) {
    const s64 x = extend(a >> shift, bits, is_signed(first_type(m)));
    const s64 y = extend(b >> shift, bits, is_signed(second_type(m)));
    return (m.variant & (x < y ? variant::less : x == y ? variant::equal : variant::greater)) != 0;
  });
}

template <int bits>
void add_packed_forms(FormTable& table) {
  const std::string count = bits == 8 ? "4" : "2";
  constexpr std::string_view types = "u32|s32.u32|s32.u32|s32.sat|add?";
  table.add("vadd" + count, types, "b32*4", each_lane<arithmetic<bits, add>>);
  table.add("vsub" + count, types, "b32*4", each_lane<arithmetic<bits, subtract>>);
  table.add("vavrg" + count, types, "b32*4", each_lane<arithmetic<bits, average>>);
  table.add("vabsdiff" + count, types, "b32*4", each_lane<arithmetic<bits, distance>>);
  table.add("vmin" + count, types, "b32*4", each_lane<arithmetic<bits, minimum>>);
  table.add("vmax" + count, types, "b32*4", each_lane<arithmetic<bits, maximum>>);
  table.add("vset" + count, "u32|s32.u32|s32.eq|ne|lt|le|gt|ge.add?", "b32*4",
            each_lane<compare<bits>>);
}

// CUB shifts and adds with these two.
u32 shift_left_add(u32 a, u32 count, u32 c) { return (count < 32 ? a << count : 0) + c; }
u32 shift_right_add(u32 a, u32 count, u32 c) { return (count < 32 ? a >> count : 0) + c; }

// GCC sums three numbers with these two.
u32 add_add(u32 a, u32 b, u32 c) { return a + b + c; }
u32 subtract_add(u32 a, u32 b, u32 c) { return a - b + c; }

}  // namespace

void add_video_forms(FormTable& table) {
  add_packed_forms<8>(table);
  add_packed_forms<16>(table);
  table.add("vadd.u32.u32.u32.add", "0*4", each_lane<add_add>);
  table.add("vsub.u32.u32.u32.add", "0*4", each_lane<subtract_add>);
  table.add("vshl.u32.u32.u32.clamp.add", "0*4", each_lane<shift_left_add>);
  table.add("vshr.u32.u32.u32.clamp.add", "0*4", each_lane<shift_right_add>);
}

}  // namespace warpcamp::sim

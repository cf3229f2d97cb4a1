// IEEE arithmetic in f32 and f64, done by the host's own, with the GPU's NaNs.
#include <cmath>

#include "operations/float_format.hpp"

namespace warpcamp::sim {
namespace {

float add(float a, float b) { return canonical(a + b); }
float subtract(float a, float b) { return canonical(a - b); }
float multiply(float a, float b) { return canonical(a * b); }
float multiply_add(float a, float b, float c) { return canonical(std::fma(a, b, c)); }
float divide(float a, float b) { return canonical(a / b); }
float reciprocal(float a) { return canonical(1 / a); }
float square_root(float a) { return canonical(std::sqrt(a)); }
float negate(float a) { return canonical(-a); }
float absolute(float a) { return canonical(std::abs(a)); }

template <bool greatest>
float extremum_f32(float a, float b, Modifiers m) {
  return canonical(extremum<greatest>(flush_if(m.flush, a), flush_if(m.flush, b),
                                      (m.variant & variant::propagate_nan) != 0));
}

// Twice the result, which has a full significand where the result itself is just subnormal.
template <auto function>
float doubled(float a) {
  return function == reciprocal ? function(a / 2) : 2 * function(a);
}
template <auto function>
float doubled(float a, float b) {
  return function == multiply || function == divide ? function(2 * a, b) : 2 * function(a, b);
}
template <auto function>
float doubled(float a, float b, float c) {
  return function(2 * a, b, 2 * c);
}

// Wraps an f32 function in `.ftz` and `.sat`. The GPU rounds to a full significand before it
// flushes, so it also flushes some results that the host rounds up to the least normal number.
template <auto function, class... Floats>
float modified(Floats... operands, Modifiers m) {
  float result = flush_if(m.flush, function(flush_if(m.flush, operands)...));
  if (m.flush && std::abs(result) == 0x1p-126F &&
      std::abs(doubled<function>(flush(operands)...)) < 0x1p-125F) {
    result = std::copysign(0.0F, result);
  }
  return m.saturate ? saturate(result) : result;
}

double add_f64(double a, double b) { return with_payload(a + b, b, a); }
double subtract_f64(double a, double b) { return with_payload(a - b, b, a); }
double multiply_f64(double a, double b) { return with_payload(a * b, b, a); }
double multiply_add_f64(double a, double b, double c) {
  return with_payload(std::fma(a, b, c), b, c, a);
}
double divide_f64(double a, double b) { return with_payload(a / b, a, b); }
double reciprocal_f64(double a) { return with_payload(1 / a, a); }
double square_root_f64(double a) { return with_payload(std::sqrt(a), a); }
double negate_f64(double a) { return with_payload(-a, a); }
double absolute_f64(double a) { return with_payload(std::abs(a), a); }

template <bool greatest>
double extremum_f64(double a, double b) {
  return with_payload(extremum<greatest>(a, b, false), b, a);
}

template <class Bits>
Bits copy_sign(Bits from, Bits to) {
  constexpr Bits sign = Bits{1} << (width<Bits> - 1);
  return (from & sign) | (to & ~sign);
}

template <auto function>
void rounded(Lanes* const* operands, u32 mask, Modifiers m) {
  const RoundingScope scope(rounding_of(m));
  const volatile OperationFunction opaque = vectorised<function>();
  opaque(operands, mask, m);
}

template <auto function>
constexpr float (*unary)(float, Modifiers) = modified<function, float>;
template <auto function>
constexpr float (*binary)(float, float, Modifiers) = modified<function, float, float>;
template <auto function>
constexpr float (*ternary)(float, float, float,
                           Modifiers) = modified<function, float, float, float>;

}  // namespace

void add_floating_forms(FormTable& table) {
  table.add("add.rn?.f32", "0*3", vectorised<add>());
  table.add("sub.rn?.f32", "0*3", vectorised<subtract>());
  table.add("mul.rn?.f32", "0*3", vectorised<multiply>());
  table.add("fma.rn.f32", "0*4", vectorised<multiply_add>());
  table.add("fma.rz|rm|rp.f32", "0*4", rounded<multiply_add>);
  table.add("div.rn.f32", "0*3", vectorised<divide>());
  table.add("neg.f32", "0*2", vectorised<negate>());
  table.add("abs.f32", "0*2", vectorised<absolute>());

  table.add("add.rn|rz|rm|rp?.ftz?.sat?.f32", "0*3", rounded<binary<add>>);
  table.add("sub.rn|rz|rm|rp?.ftz?.sat?.f32", "0*3", rounded<binary<subtract>>);
  table.add("mul.rn|rz|rm|rp?.ftz?.sat?.f32", "0*3", rounded<binary<multiply>>);
  table.add("fma.rn|rz|rm|rp.ftz?.sat?.f32", "0*4", rounded<ternary<multiply_add>>);
  table.add("mad.rn|rz|rm|rp.ftz?.sat?.f32", "0*4", rounded<ternary<multiply_add>>);
  table.add("div.rn|rz|rm|rp.ftz?.f32", "0*3", rounded<binary<divide>>);
  table.add("rcp.rn|rz|rm|rp.ftz?.f32", "0*2", rounded<unary<reciprocal>>);
  table.add("sqrt.rn|rz|rm|rp.ftz?.f32", "0*2", rounded<unary<square_root>>);
  table.add("neg.ftz.f32", "0*2", each_lane<unary<negate>>);
  table.add("abs.ftz.f32", "0*2", each_lane<unary<absolute>>);
  table.add("min.ftz?.NaN?.f32", "0*3", each_lane<extremum_f32<false>>);
  table.add("max.ftz?.NaN?.f32", "0*3", each_lane<extremum_f32<true>>);
  table.add("copysign.f32", "0*3", each_lane<copy_sign<u32>>);

  table.add("add.rn|rz|rm|rp?.f64", "0*3", rounded<add_f64>);
  table.add("sub.rn|rz|rm|rp?.f64", "0*3", rounded<subtract_f64>);
  table.add("mul.rn|rz|rm|rp?.f64", "0*3", rounded<multiply_f64>);
  table.add("fma.rn|rz|rm|rp.f64", "0*4", rounded<multiply_add_f64>);
  table.add("mad.rn|rz|rm|rp.f64", "0*4", rounded<multiply_add_f64>);
  table.add("div.rn|rz|rm|rp.f64", "0*3", rounded<divide_f64>);
  table.add("rcp.rn|rz|rm|rp.f64", "0*2", rounded<reciprocal_f64>);
  table.add("sqrt.rn|rz|rm|rp.f64", "0*2", rounded<square_root_f64>);
  table.add("neg.f64", "0*2", each_lane<negate_f64>);
  table.add("abs.f64", "0*2", each_lane<absolute_f64>);
  table.add("min.f64", "0*3", each_lane<extremum_f64<false>>);
  table.add("max.f64", "0*3", each_lane<extremum_f64<true>>);
  table.add("copysign.f64", "0*3", each_lane<copy_sign<u64>>);
}

}  // namespace warpcamp::sim

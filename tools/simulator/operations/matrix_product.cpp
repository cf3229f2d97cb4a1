// The arithmetic of mma.sync and wmma.mma.
#include <algorithm>
#include <array>
#include <cmath>

#include "operations/float_format.hpp"
#include "operations/fragments.hpp"

namespace warpcamp::sim {
namespace {

// Row-major. Every element of every type is exact in a double.
using Matrix = std::array<double, 1024>;

template <class Decode>
void gather(const FragmentLayout& layout, Lanes* const* registers, Matrix& matrix, Decode decode) {
  const int per_lane = layout.registers * layout.elements_per_register;
  // Of a repeated element, the first copy counts.
  const int distinct = layout.rows * layout.columns / 32 / layout.elements_per_register;
  for (int lane = 0; lane < 32; ++lane) {
    const MatrixPosition* position = &layout.positions[lane * per_lane];
    for (int r = 0; r < distinct; ++r) {
      for (int e = 0; e < layout.elements_per_register; ++e, ++position) {
        matrix[position->row * layout.columns + position->column] =
            decode((*registers[r])[lane] >> e * layout.element_bits);
      }
    }
  }
}

Matrix read(const Fragment& fragment, Lanes* const* registers) {
  Matrix matrix;
  const auto with = [&](auto decode) { gather(fragment.layout, registers, matrix, decode); };
  const std::string_view type = fragment.type;
  if (type == "f16") {
    with([](u64 bits) { return widen(f16_format, bits); });
  } else if (type == "f64") {
    with(from_lane<double>);
  } else if (type[0] == 's' || type[0] == 'u') {
    with([&](u64 bits) {
      return static_cast<double>(extend(bits, fragment.layout.element_bits, type[0] == 's'));
    });
  } else {
    const int shift = type == "bf16" ? 16 : 0;
    const u64 used = type == "tf32" ? ~low_bits(13) : ~u64{0};
    with([=](u64 bits) { return from_lane<float>(bits << shift & used); });
  }
  return matrix;
}

template <class Element>
void write(const FragmentLayout& layout, Lanes* const* registers, u32 mask, Element element_at) {
  const MatrixPosition* position = layout.positions.data();
  for (int lane = 0; lane < 32; ++lane) {
    for (int r = 0; r < layout.registers; ++r) {
      u64 bits = 0;
      for (int e = 0; e < layout.elements_per_register; ++e, ++position) {
        bits |= element_at(position->row, position->column) << e * layout.element_bits;
      }
      if ((mask >> lane & 1) != 0) (*registers[r])[lane] = bits;
    }
  }
}

// The power of two in a value's exponent field, in a format whose least normal number is given.
double scale_of(double x, double least_normal) {
  if (x == 0) return 0;
  return std::max(from_lane<double>(to_lane(x) & f64_format.infinity()), least_normal);
}

// With f32 on either side, the sum is made in f32.
bool sums_in_f16(const Product& product) {
  return product.d.type == "f16" && product.c.type == "f16";
}

// A sum never comes out as -0. In f32 it is cut short, yet it still overflows to infinity.
double round_sum(double sum, bool to_f16) {
  if (to_f16) return widen(f16_format, narrow(f16_format, sum)) + 0.0;
  const auto nearest = static_cast<float>(sum);
  const bool too_far = std::abs(nearest) > std::abs(sum) && std::abs(sum) < 0x1p128;
  return from_lane<float>(to_lane(nearest) - too_far) + 0.0;
}

// PTX leaves the rounding of the sum open, so this does what an H100 does. The exact products and
// the accumulator are aligned to the greatest exponent among them, cut to 25 bits after the point,
// and added. One call adds one step of terms, from `start`.
void add_aligned(const Product& product, int start, const Matrix& a, const Matrix& b, Matrix& c) {
  const int rows = product.shape.m;
  const int columns = product.shape.n;
  const int depth = product.shape.k;
  const bool in_f16 = sums_in_f16(product);
  const double least = product.a.type == "f16" ? 0x1p-14 : 0x1p-126;
  const double least_c = in_f16 ? 0x1p-14 : 0x1p-126;
  Matrix b_scale;
  for (int i = 0; i < depth * columns; ++i) b_scale[i] = scale_of(b[i], least);

  constexpr int strip = 8;
  for (int row = 0; row < rows; ++row) {
    for (int first = 0; first < columns; first += strip) {
      double* sums = &c[row * columns + first];
      std::array<double, strip> scale, plain, aligned;
      for (int j = 0; j < strip; ++j) {
        scale[j] = std::max(scale_of(sums[j], least_c), 0x1p-133);
        plain[j] = sums[j];
      }
      for (int k = start; k < start + product.step; ++k) {
        const double x = a[row * depth + k];
        const double x_scale = scale_of(x, least);
#pragma omp simd
        for (int j = 0; j < strip; ++j) {
          const double term_scale = x_scale * b_scale[k * columns + first + j];
          scale[j] = term_scale > scale[j] ? term_scale : scale[j];
          plain[j] += x * b[k * columns + first + j];
        }
      }
      for (int j = 0; j < strip; ++j) {
        scale[j] = 0x1p25 / scale[j];
        aligned[j] = std::trunc(sums[j] * scale[j]);
      }
      for (int k = start; k < start + product.step; ++k) {
        const double x = a[row * depth + k];
#pragma omp simd
        for (int j = 0; j < strip; ++j) {
          aligned[j] += std::trunc(x * b[k * columns + first + j] * scale[j]);
        }
      }
      for (int j = 0; j < strip; ++j) {
        sums[j] = round_sum(std::isfinite(plain[j]) ? aligned[j] / scale[j] : plain[j], in_f16);
      }
    }
  }
}

WARPCAMP_WIDE_VECTORS void add_aligned_wide(const Product& product, int start, const Matrix& a,
                                            const Matrix& b, Matrix& c) {
  add_aligned(product, start, a, b, c);
}

}  // namespace

void multiply(const Product& product, Lanes* const* operands, u32 mask, Modifiers m) {
  Lanes* const* a_registers = operands + product.d.layout.registers;
  Lanes* const* b_registers = a_registers + product.a.layout.registers;
  const Matrix a = read(product.a, a_registers);
  const Matrix b = read(product.b, b_registers);
  Matrix c = read(product.c, b_registers + product.b.layout.registers);
  const int columns = product.shape.n;
  const int depth = product.shape.k;

  if (product.d.type == "s32") {
    write(product.d.layout, operands, mask, [&](int row, int column) {
      double sum = c[row * columns + column];
      for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * columns + column];
      if ((m.variant & variant::satfinite) != 0) sum = std::clamp(sum, -0x1p31, 0x1p31 - 1);
      return static_cast<u64>(static_cast<s64>(sum)) & low_bits(32);
    });
  } else if (product.d.type == "f64") {
    const RoundingScope scope(rounding_of(m));
    write(product.d.layout, operands, mask, [&](int row, int column) {
      double sum = c[row * columns + column];
      for (int k = 0; k < depth; ++k) {
        const double x = a[row * depth + k];
        const double y = b[k * columns + column];
        sum = with_payload(std::fma(x, y, sum), y, sum, x);
      }
      return to_lane(sum);
    });
  } else {
    for (int start = 0; start < depth; start += product.step) {
      (has_wide_vectors() ? add_aligned_wide : add_aligned)(product, start, a, b, c);
    }
    const bool to_f16 = product.d.type == "f16";
    write(product.d.layout, operands, mask, [&](int row, int column) {
      const double sum = c[row * columns + column];
      return to_f16 ? narrow(f16_format, sum) : to_lane(canonical(static_cast<float>(sum)));
    });
  }
}

}  // namespace warpcamp::sim

// The matrix products of mma.sync and wmma.mma.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "float_format.hpp"
#include "forms.hpp"
#include "fragments.hpp"
#include "lane_loops.hpp"
#include "rounding_scope.hpp"

namespace warpcamp::sim {
namespace {

struct Fragment {
  std::string_view type;
  FragmentLayout layout;
};

struct Product {
  MatrixShape shape;
  Fragment d, a, b, c;
};

// Row-major. Every element of every type is exact in a double.
using Matrix = std::array<double, 512>;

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

double least_normal_of(const Fragment& fragment) {
  return fragment.type == "f16" ? 0x1p-14 : 0x1p-126;
}

// PTX leaves the rounding of the sum open, so this does what an H100 does. The exact products and
// the accumulator are aligned to the greatest exponent among them, cut to 25 bits after the point,
// and added. The caller rounds the sum.
[[gnu::always_inline]] inline void add_aligned(const Product& product, const Matrix& a,
                                               const Matrix& b, Matrix& c) {
  const auto [rows, columns, depth] = product.shape;
  const double least = least_normal_of(product.a);
  const double least_c = least_normal_of(product.c);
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
      for (int k = 0; k < depth; ++k) {
        const double x = a[row * depth + k];
        const double x_scale = scale_of(x, least);
        for (int j = 0; j < strip; ++j) {
          scale[j] = std::max(scale[j], x_scale * b_scale[k * columns + first + j]);
          plain[j] += x * b[k * columns + first + j];
        }
      }
      for (int j = 0; j < strip; ++j) {
        scale[j] = 0x1p25 / scale[j];
        aligned[j] = std::trunc(sums[j] * scale[j]);
      }
      for (int k = 0; k < depth; ++k) {
        const double x = a[row * depth + k];
        for (int j = 0; j < strip; ++j) {
          aligned[j] += std::trunc(x * b[k * columns + first + j] * scale[j]);
        }
      }
      for (int j = 0; j < strip; ++j) {
        sums[j] = std::isfinite(plain[j]) ? aligned[j] / scale[j] : plain[j];
      }
    }
  }
}

WARPCAMP_WIDE_VECTORS void add_aligned_wide(const Product& product, const Matrix& a,
                                            const Matrix& b, Matrix& c) {
  add_aligned(product, a, b, c);
}

u64 round_sum(double sum, bool to_f16) {
  if (to_f16) return narrow(f16_format, sum + 0.0);
  if (std::abs(sum) >= 0x1p128) return narrow(f32_format, sum);
  return narrow(f32_format, sum + 0.0, Rounding::toward_zero);
}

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
    has_wide_vectors() ? add_aligned_wide(product, a, b, c) : add_aligned(product, a, b, c);
    const bool to_f16 = product.d.type == "f16";
    write(product.d.layout, operands, mask,
          [&](int row, int column) { return round_sum(c[row * columns + column], to_f16); });
  }
}

// The types are those of D, A, B and C.
struct Variety {
  bool wmma;
  std::string_view shape;
  std::array<std::string_view, 4> types;
};

constexpr auto varieties = [] {
  std::array<Variety, 56> all{};
  auto* next = all.begin();
  for (const std::string_view shape : {"m16n8k8", "m16n8k16"}) {
    *next++ = {false, shape, {"f16", "f16", "f16", "f16"}};
    *next++ = {false, shape, {"f32", "f16", "f16", "f32"}};
    *next++ = {false, shape, {"f32", "bf16", "bf16", "f32"}};
  }
  for (const std::string_view shape : {"m16n8k4", "m16n8k8"}) {
    *next++ = {false, shape, {"f32", "tf32", "tf32", "f32"}};
  }
  for (const std::string_view shape : {"m8n8k16", "m16n8k16", "m16n8k32"}) {
    for (const std::string_view a : {"s8", "u8"}) {
      for (const std::string_view b : {"s8", "u8"}) *next++ = {false, shape, {"s32", a, b, "s32"}};
    }
  }
  for (const std::string_view shape : {"m8n8k32", "m16n8k32", "m16n8k64"}) {
    for (const std::string_view a : {"s4", "u4"}) {
      for (const std::string_view b : {"s4", "u4"}) *next++ = {false, shape, {"s32", a, b, "s32"}};
    }
  }
  for (const std::string_view shape : {"m16n16k16", "m32n8k16", "m8n32k16"}) {
    for (const std::string_view d : {"f16", "f32"}) {
      for (const std::string_view c : {"f16", "f32"}) *next++ = {true, shape, {d, "f16", "f16", c}};
    }
    *next++ = {true, shape, {"f32", "bf16", "bf16", "f32"}};
    for (const std::string_view a : {"s8", "u8"}) *next++ = {true, shape, {"s32", a, a, "s32"}};
  }
  *next++ = {true, "m16n16k8", {"f32", "tf32", "tf32", "f32"}};
  for (const bool wmma : {false, true}) *next++ = {wmma, "m8n8k4", {"f64", "f64", "f64", "f64"}};
  return all;
}();

Product make_product(const Variety& variety) {
  const MatrixShape shape = parse_shape(variety.shape);
  const auto fragment = [&](int index, MatrixRole role) {
    const std::string_view type = variety.types[index];
    return Fragment{type, make_layout(shape, role, type, variety.wmma)};
  };
  return {shape, fragment(0, MatrixRole::accumulator), fragment(1, MatrixRole::a),
          fragment(2, MatrixRole::b), fragment(3, MatrixRole::accumulator)};
}

template <std::size_t index>
void run(Lanes* const* operands, u32 mask, Modifiers m) {
  static const Product product = make_product(varieties[index]);
  multiply(product, operands, mask, m);
}

std::string operands_of(const Fragment& fragment) {
  const int count = fragment.layout.elements_per_register;
  const std::string type = count > 2 ? "b32" : std::string(fragment.type) + (count == 2 ? "x2" : "");
  return type + '*' + std::to_string(fragment.layout.registers) + ' ';
}

void add_variety(FormTable& table, const Variety& variety, OperationFunction function) {
  const auto& [d, a, b, c] = variety.types;
  std::string pattern =
      variety.wmma ? "wmma.mma.sync.aligned.row|col.row|col." : "mma.sync.aligned.";
  pattern.append(variety.shape).append(variety.wmma ? "" : ".row.col");
  if (d == "f64") pattern += ".rn|rz|rm|rp?";
  pattern.append(".").append(d);
  if (!variety.wmma || a != "f16") pattern.append(".").append(a).append(".").append(b);
  pattern.append(".").append(c);
  if (d == "s32") pattern += ".satfinite?";

  const Product product = make_product(variety);
  table.add(pattern,
            operands_of(product.d) + "= " + operands_of(product.a) + operands_of(product.b) +
                operands_of(product.c) + "warp",
            function);
}

}  // namespace

void add_matrix_forms(FormTable& table) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    (add_variety(table, varieties[index], run<index>), ...);
  }(std::make_index_sequence<varieties.size()>{});
}

}  // namespace warpcamp::sim

// How a warp's registers hold the matrices of D = A * B + C, and the arithmetic on them.
#pragma once

#include <string_view>

#include "operations/operations.hpp"

namespace warpcamp::sim {

struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
};

enum class MatrixRole { a, b, accumulator };

// Reads a suffix such as "m16n8k16", which must be well formed.
MatrixShape parse_shape(std::string_view suffix);

int element_bits_of(std::string_view type);

// wmma's fragments are those of mma.sync side by side, except that f16 inputs are repeated to
// fill eight registers.
FragmentLayout make_layout(MatrixShape shape, MatrixRole role, std::string_view type, bool wmma);

struct Fragment {
  std::string_view type;
  FragmentLayout layout;
};

struct Product {
  MatrixShape shape;
  Fragment d, a, b, c;
  int step = 0;  // How many terms are added before the sum is rounded.
};

// D = A * B + C. The operands are the registers of D, A, B and C, in that order.
void multiply(const Product& product, Lanes* const* operands, u32 mask, Modifiers m);

}  // namespace warpcamp::sim

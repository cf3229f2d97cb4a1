// The arithmetic of mma.sync and wmma.mma.
#pragma once

#include <cstdint>
#include <string_view>

#include "fragments.hpp"
#include "operations.hpp"

namespace warpcamp::sim {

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
void multiply(const Product& product, Lanes* const* operands, std::uint32_t mask, Modifiers m);

}  // namespace warpcamp::sim

// The arithmetic of the simulator: every PTX instruction that reads and writes only registers.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "support/types.hpp"

namespace warpcamp::sim {

// One register of a warp. A value sits in the low bits of its lane, and a predicate is 0 or 1.
// Operations ignore the bits above a source's type and zero-extend their results, except that
// `cvt` to a signed integer sign-extends to 64 bits: PTX lets it fill a wider register.
using Lanes = std::array<u64, 32>;

// What an opcode's suffixes ask for. Only the function that it was decoded for can read it.
struct Modifiers {
  u8 rounding = 0;
  u8 variant = 0;
  u8 first = 0;
  u8 second = 0;
  bool flush = false;
  bool saturate = false;
  bool relu = false;
  bool paired = false;
};

// `operands` holds one register for each operand in the order of the PTX text, so destinations
// come first, with {vectors} flattened. The caller supplies immediates and negated predicates as
// registers. A destination may also be a source. Only the lanes in `mask` are written.
using OperationFunction = void (*)(Lanes* const* operands, u32 mask, Modifiers modifiers);

struct Operation {
  OperationFunction function = nullptr;
  Modifiers modifiers;
  int destinations = 1;
  std::vector<OperandType> operand_types;  // One for each operand in the text.
  bool uses_carry = false;  // The carry flag, 0 or 1 in each lane, is one more operand, the last.
  bool whole_warp = false;  // A matrix product: all 32 lanes must arrive before it runs.
};

// Looks up a full opcode such as "fma.rn.f32", or refuses a form that is not implemented.
// `paired` says that the destination is written `p|q`, which makes two operands.
// `mov`, `cvta` and whatever touches memory or exchanges lanes are the engine's.
std::optional<Operation> find_operation(std::string_view opcode, bool paired = false);

// Gives the new value, zero-extended, from the old one and an operand. Only "cas" reads `c`.
using Combiner = u64 (*)(u64 old, u64 b, u64 c);

// The combining step of `atom`, `red` and `redux`, as in ("add", "f16x2") or ("cas", "b64"); null
// if there is no such form. The space matters: add.f32 flushes subnormals only in global memory.
Combiner find_combiner(std::string_view operation, std::string_view type,
                       bool in_shared_memory = false);

struct MatrixPosition {
  int row = 0;
  int column = 0;
};

// Where the elements of a wmma fragment belong. A is M by K, B is K by N, C and D are M by N.
struct FragmentLayout {
  int rows = 0;
  int columns = 0;
  bool column_major = false;  // In memory, from the opcode's .row or .col.
  int element_bits = 0;
  int registers = 0;              // In each lane.
  int elements_per_register = 0;  // Element 0 is in the lowest bits.
  // Indexed by (lane * registers + register) * elements_per_register + element. As on the
  // hardware, an A or B fragment may hold an element more than once.
  std::vector<MatrixPosition> positions;
};

// Looks up a full "wmma.load..." or "wmma.store..." opcode; its state space is ignored.
std::optional<FragmentLayout> find_fragment_layout(std::string_view opcode);

}  // namespace warpcamp::sim

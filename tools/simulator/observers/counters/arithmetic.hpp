#pragma once

#include <unordered_map>

#include "machine/state.hpp"

namespace warpcamp::sim {

/// What one lane's computation counts as.
struct Arithmetic {
  int flops = 0;
  bool is_division = false;
  bool is_special = false;
  bool is_guarded = false;  ///< ptxas wraps it in instructions for subnormal numbers
  bool is_conversion = false;

  explicit Arithmetic(std::string_view opcode) {
    const auto has = [&](std::string_view part) { return opcode.find(part) != opcode.npos; };
    if (!has(".f16") && !has(".bf16") && !has(".f32") && !has(".f64")) return;
    const std::string_view stem = opcode.substr(0, opcode.find('.'));
    if (stem == "fma" || stem == "add" || stem == "sub" || stem == "mul")
      flops = (stem == "fma" ? 2 : 1) * (has("x2") ? 2 : 1);
    is_special = has(".approx");
    is_division = !is_special && (stem == "div" || stem == "rcp" || stem == "sqrt");
    is_guarded = is_special && has(".f32") && !has(".ftz") && stem != "sin" && stem != "cos" &&
                 stem != "tanh";
    is_conversion = stem == "cvt";
  }
};

/// Reads each opcode once. Clear it after a kernel, whose module may be unloaded.
class ArithmeticTable {
 public:
  const Arithmetic& operator[](const Instruction& instruction) {
    return known_.try_emplace(&instruction, instruction.opcode).first->second;
  }
  void clear() { known_.clear(); }

 private:
  std::unordered_map<const Instruction*, Arithmetic> known_;
};

}  // namespace warpcamp::sim

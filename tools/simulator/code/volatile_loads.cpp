// `volatile` excuses a polled flag, but not data that threads exchange in the hope of lockstep.
// The two are told apart by where the loaded value goes.
#include <algorithm>
#include <span>
#include <utility>

#include "code/passes.hpp"

namespace warpcamp::sim {
namespace {

struct Uses {
  bool ends_loop = false;
  bool is_tested = false;  ///< by a branch, or perhaps by code that cannot be followed from here
  bool is_stored_volatile = false;
};

std::vector<bool> find_loop_exits(const Function& function) {
  std::vector<bool> exits(function.code.size());
  for (u32 latch = 0; latch < function.code.size(); ++latch) {
    const std::vector<u32>& back = function.code[latch].targets;
    if (back.size() != 1 || back[0] > latch) continue;
    for (u32 i = back[0]; i < latch; ++i) {
      for (const u32 target : function.code[i].targets) {
        if (target > latch) exits[i] = true;
      }
    }
  }
  return exits;
}

Uses follow(const Function& function, const Instruction& load, const std::vector<bool>& exits) {
  Uses uses;
  std::vector<bool> depends(function.registers);
  bool in_parameters = false;
  bool grew = false;
  const auto is_dependent = [&](Slot slot) {
    return slot >= 0 && slot != no_slot && depends[slot];
  };
  const auto spread = [&](const Instruction& instruction) {
    for (const Slot slot : std::span(instruction.operands).first(instruction.outputs)) {
      grew |= !depends[slot];
      depends[slot] = true;
    }
  };
  for (spread(load); std::exchange(grew, false);) {
    for (std::size_t i = 0; i < function.code.size(); ++i) {
      const Instruction& next = function.code[i];
      const auto inputs = std::span(next.operands).subspan(next.outputs);
      if (next.op == Op::branch && is_dependent(next.guard)) {
        uses.is_tested = true;
        uses.ends_loop |= exits[i];
      } else if (next.op == Op::store && std::ranges::any_of(inputs.subspan(1), is_dependent)) {
        const bool to_stack = next.space == Space::local || inputs[0] == function.stack_pointer;
        uses.is_stored_volatile |= next.is_volatile;
        uses.is_tested |= to_stack || next.space == Space::frame;
        grew |= next.space == Space::frame && !std::exchange(in_parameters, true);
      } else if (std::ranges::any_of(inputs, is_dependent) ||
                 (in_parameters && next.op == Op::load && next.space == Space::frame &&
                  next.offset >= function.locals.offset + function.locals.bytes)) {
        spread(next);  // Or a call has been given the value, and this is a call's result.
      }
    }
  }
  return uses;
}

}  // namespace

void classify_volatile_loads(Function& function) {
  std::vector<bool> exits;
  for (Instruction& load : function.code) {
    if (load.op != Op::load || !load.is_volatile || load.in_library) continue;
    if (exits.empty()) exits = find_loop_exits(function);
    const Uses uses = follow(function, load, exits);
    load.is_strong = uses.ends_loop || (uses.is_tested && !uses.is_stored_volatile);
  }
}

}  // namespace warpcamp::sim

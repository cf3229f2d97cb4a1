// Spare threads often read a clamped index and drop the value. Such a read cannot race.
#include <algorithm>
#include <span>

#include "code/passes.hpp"

namespace warpcamp::sim {
namespace {

bool reads(const Instruction& instruction, Slot slot) {
  return instruction.op != Op::note &&
         std::ranges::count(std::span(instruction.operands).subspan(instruction.outputs), slot) > 0;
}

bool may_be_dropped(const Function& function, u32 pc) {
  Slot value = function.code[pc].operands[0];
  for (const Instruction& next : std::span(function.code).subspan(pc + 1)) {
    if (next.op > Op::fence || next.may_synchronise()) return true;
    if (!reads(next, value)) continue;
    if (next.guard != no_slot || next.selects()) return true;
    if (next.op != Op::move) return false;
    value = next.operands[0];
  }
  return true;
}

// Follows the value through the rest of its run of code.
bool is_only_tested(const Function& function, u32 pc) {
  const Slot value = function.code[pc].operands[0];
  ++pc;
  while (function.code[pc].op <= Op::fence && !reads(function.code[pc], value)) ++pc;
  const Instruction& user = function.code[pc];
  return reads(user, value) && user.opcode.starts_with("setp") && !is_live(function, pc + 1, value);
}

}  // namespace

void find_droppable_loads(Function& function) {
  for (u32 pc = 0; pc < function.code.size(); ++pc) {
    Instruction& load = function.code[pc];
    const bool may_be_shared =
        load.space == Space::generic || load.space == Space::global || load.space == Space::shared;
    load.may_be_dropped = load.op == Op::load && may_be_shared && !load.is_strong &&
                          !load.is_volatile && may_be_dropped(function, pc);
    load.is_only_tested = load.op == Op::load && may_be_shared && load.outputs == 1 &&
                          !load.is_strong && is_only_tested(function, pc);
    load.only_accumulates = load.op == Op::atomic && load.variant == 0 && !load.block_scope &&
                            !load.releases && !load.acquires &&
                            load.opcode.find(".cas") == std::string_view::npos &&
                            !is_live(function, pc + 1, load.operands[0]);
  }
}

bool is_live(const Function& function, u32 pc, Slot slot) {
  std::vector<bool> seen(function.code.size());
  for (std::vector<u32> pending{pc}; !pending.empty();) {
    pc = pending.back();
    pending.pop_back();
    if (pc >= seen.size() || seen[pc]) continue;
    seen[pc] = true;
    const Instruction& next = function.code[pc];
    if (reads(next, slot)) return true;
    const bool overwrites =
        std::ranges::count(std::span(next.operands).first(next.outputs), slot) > 0;
    if (next.guard == no_slot && (overwrites || next.op == Op::ret || next.op == Op::exit))
      continue;
    pending.insert(pending.end(), next.targets.begin(), next.targets.end());
    if (next.targets.empty()) pending.push_back(pc + 1);
  }
  return false;
}

}  // namespace warpcamp::sim

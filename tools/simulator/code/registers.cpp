#include <algorithm>

#include "code/passes.hpp"

namespace warpcamp::sim {
namespace {

// Visits the registers that an instruction reads, and then those that it writes.
template <class Visitor>
void for_each_register(Instruction& instruction, Visitor visit) {
  if (instruction.guard != no_slot && instruction.guard >= 0) visit(instruction.guard, false);
  for (std::size_t i = instruction.operands.size(); i-- > 0;) {
    if (instruction.operands[i] >= 0) visit(instruction.operands[i], i < instruction.outputs);
  }
}

struct Lifetime {
  bool is_used = false;
  bool is_brief = false;  ///< set, and then read, within one block
  std::size_t block = 0;
  std::size_t last_use = 0;
};

std::vector<Lifetime> find_lifetimes(Function& function) {
  const std::vector<bool> starts = find_block_starts(function);
  std::vector<Lifetime> lifetimes(function.registers);
  for (std::size_t i = 0, block = 0; i < function.code.size(); ++i) {
    if (starts[i]) block = i;
    for_each_register(function.code[i], [&](Slot slot, bool is_written) {
      Lifetime& lifetime = lifetimes[slot];
      if (!lifetime.is_used) {
        lifetime = {true, is_written && function.code[i].guard == no_slot, block};
      }
      lifetime.is_brief &= lifetime.block == block;
      lifetime.last_use = i;
    });
  }
  return lifetimes;
}

}  // namespace

void find_unset_registers(Function& function) {
  std::vector<bool> seen(function.registers);
  for (Instruction& instruction : function.code) {
    for_each_register(instruction, [&](Slot slot, bool is_written) {
      if (!seen[slot] && !is_written && !instruction.in_library) {
        function.unset_registers.push_back({slot, instruction.site});
      }
      seen[slot] = true;
    });
  }
}

void assign_slots(Function& function) {
  const std::vector<Lifetime> lifetimes = find_lifetimes(function);
  std::vector<Slot> assigned(function.registers, no_slot);
  std::vector<Slot> spare;
  std::vector<Slot> ending;
  function.registers = carry_slot + 1;
  for (std::size_t i = 0; i < function.code.size(); ++i) {
    for_each_register(function.code[i], [&](Slot& slot, bool /*is_written*/) {
      const Lifetime& lifetime = lifetimes[slot];
      Slot& place = assigned[slot];
      if (place == no_slot && lifetime.is_brief && !spare.empty()) {
        place = spare.back();
        spare.pop_back();
      }
      if (place == no_slot) place = function.registers++;
      if (lifetime.is_brief && lifetime.last_use == i && std::ranges::count(ending, place) == 0) {
        ending.push_back(place);
      }
      slot = place;
    });
    spare.insert(spare.end(), ending.begin(), ending.end());
    ending.clear();
  }
  for (UnsetRegister& unset : function.unset_registers) unset.slot = assigned[unset.slot];
}

}  // namespace warpcamp::sim

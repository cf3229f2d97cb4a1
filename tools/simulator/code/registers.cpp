#include <algorithm>

#include "code/passes.hpp"

namespace warpcamp::sim {
namespace {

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
}

}  // namespace warpcamp::sim

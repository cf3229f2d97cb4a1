// The steps from a parsed function to one that runs, in order.
#pragma once

#include "code/instruction.hpp"
#include "ptx/syntax.hpp"

namespace warpcamp::sim {

class Program;

/// Never fails: what it cannot translate becomes an `unsupported` instruction.
Function lower(Program& program, const ptx::Function& source);

/// Orders the code so that always running the lanes that are furthest behind brings a divergent
/// warp together again as early as possible.
void order_blocks(Function& function);

/// Decides which volatile loads poll a flag. The others read data, and can race.
void classify_volatile_loads(Function& function);

/// Counts neighbouring shared-memory accesses as the single wide request that ptxas makes of them.
void merge_shared_requests(Function& function);

/// Lets short-lived registers share slots, which keeps a warp's frame in the host's cache.
void assign_slots(Function& function);

/// Marks the loads whose address register is as an earlier load found it.
void find_repeated_bases(Function& function);

/// Marks the loads whose value is not used at once, by every lane.
void find_droppable_loads(Function& function);
/// Whether any path from instruction `pc` reads the register before it writes it.
bool is_live(const Function& function, u32 pc, Slot slot);

/// For each instruction, whether a run of code that is only entered at its top starts there.
std::vector<bool> find_block_starts(const Function& function);

}  // namespace warpcamp::sim

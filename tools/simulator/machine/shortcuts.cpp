#include <cstring>

#include "checks/races.hpp"
#include "counters/counters.hpp"
#include "machine/access.hpp"
#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

// A plain access to one word by every lane, in a regular pattern and in bounds.
struct RegularAccess {
  Quads pattern = Quads::scattered;
  Region* region = nullptr;
  std::uint64_t width = 0;  // Of a quad.
  QuadOffsets offsets;
};

bool find_regular_access(const Context& context, bool writes, RegularAccess& access) {
  const Instruction& instruction = *context.instruction;
  const bool is_shared = instruction.space == Space::shared;
  if (context.mask != all_lanes || instruction.bytes != 4 || instruction.operands.size() != 2 ||
      instruction.is_strong || instruction.is_volatile ||
      (!is_shared && instruction.space != Space::global)) {
    return false;
  }
  const Lanes& bases = context.input(0);
  const std::uint64_t first = bases[0] + instruction.offset;
  access.pattern = pattern_of(bases);
  if (access.pattern == Quads::scattered || (!is_shared && window_of(first) != 0)) return false;
  const std::uint64_t address = is_shared ? shared_window + within_window(first) : first;
  access.width = access.pattern == Quads::same_word ? 4 : 16;
  const Region* region = access.region = usable_region(context, address, writes);
  if (region == nullptr || region->size < access.width || region->base % 4 != 0) return false;

  const std::uint64_t shift = address - region->base - bases[0];
  const std::uint64_t last = region->size - access.width;
#pragma GCC unroll 8
  for (int quad = 0; quad < quad_count; ++quad) {
    const std::uint64_t offset = bases[4 * quad] + shift;
    if (offset > last || offset % 4 != 0) return false;
    access.offsets[quad] = offset;
  }
  return true;
}

bool is_defined(const RegularAccess& access) {
  const std::uint8_t* states = access.region->states.get();
  if (states == nullptr) return true;
  std::uint32_t differences = 0;
  for (std::uint64_t word = 0; word < access.width; word += 4) {
#pragma GCC unroll 8
    for (const std::uint64_t offset : access.offsets) {
      std::uint32_t found = 0;
      std::memcpy(&found, states + offset + word, sizeof found);
      differences |= found ^ (defined * 0x01010101U);
    }
  }
  return differences == 0;
}

void check_and_count(const Context& context, Region& region, Use use, Mask unchanged) {
  if (!context.grid.checks && !context.grid.counts) return;
  const Lanes addresses = generic_addresses(context);
  if (context.grid.checks)
    RaceCheck(context, region, addresses, all_lanes, 4, use == Use::store).run(unchanged);
  if (context.grid.counts)
    count_request(context, addresses, context.instruction->request_bytes, use);
}

// A kernel's argument is the same in all lanes.
bool load_argument(const Context& context) {
  const Instruction& instruction = *context.instruction;
  const std::vector<std::uint8_t>& arguments = context.grid.launch.arguments;
  if (instruction.outputs != 1 || instruction.bytes < 4 || instruction.offset < 0 ||
      instruction.offset > std::ssize(arguments) - instruction.bytes) {
    return false;
  }
  std::array<std::uint32_t, 2> halves{};
  std::memcpy(halves.data(), &arguments[instruction.offset], 4);
  if (instruction.bytes == 8) std::memcpy(&halves[1], &arguments[instruction.offset + 4], 4);
  broadcast(context.output(0), context.mask, std::uint64_t{halves[1]} << 32 | halves[0]);
  return true;
}

}  // namespace

bool load_by_shortcut(const Context& context) {
  if (context.warp.is_tainted || context.instruction->is_signed) return false;
  if (context.instruction->space == Space::parameter) return load_argument(context);
  RegularAccess access;
  if (!find_regular_access(context, false, access) || !is_defined(access)) return false;
  check_and_count(context, *access.region, Use::load, 0);
  load_quads(context.output(0), access.region->bytes, access.offsets, access.pattern);
  return true;
}

bool store_by_shortcut(const Context& context) {
  RegularAccess access;
  if (context.warp.is_tainted || !find_regular_access(context, true, access) ||
      access.pattern != Quads::consecutive_words) {
    return false;
  }
  Region& region = *access.region;
  const Mask changed = store_quads(context.input(1), region.bytes, access.offsets);
  if (changed != 0) note_change(context, &region);
  if (std::uint8_t* states = region.states.get()) {
    for (const std::uint64_t offset : access.offsets) std::memset(states + offset, defined, 16);
  }
  check_and_count(context, region, Use::store, ~changed);
  return true;
}

}  // namespace warpcamp::sim

// What one warp's request costs the memory system.
#pragma once

#include "observer.hpp"

namespace warpcamp::sim {

inline constexpr int sector_bytes = 32;

struct Cost {
  u64 actual = 0;
  u64 ideal = 0;
};

/// In 32-byte sectors.
Cost global_cost(const Request& request);

/// In passes through the 32 banks.
Cost shared_cost(const Request& request);

/// As LineCounters has them.
std::vector<s64> offsets_of(const Request& request);

std::string draw_sectors(const Request& request);
std::string draw_banks(const Request& request);

/// Whether its first lane goes to global memory.
bool is_global(const Context& context, const Request& request);

}  // namespace warpcamp::sim

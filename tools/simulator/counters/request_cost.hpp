// What one warp's request costs the memory system.
#pragma once

#include <cstdint>
#include <string>

#include "operations/operations.hpp"
#include "support/lanes.hpp"

namespace warpcamp::sim {

inline constexpr int sector_bytes = 32;

struct Request {
  const Lanes& addresses;
  Mask lanes;
  int bytes;  ///< for each lane
  bool is_load;
};

struct Cost {
  std::uint32_t actual = 0;
  std::uint32_t ideal = 0;
};

/// In 32-byte sectors.
Cost global_cost(const Request& request);

/// In passes through the 32 banks.
Cost shared_cost(const Request& request);

std::string draw_sectors(const Request& request);
std::string draw_banks(const Request& request);

}  // namespace warpcamp::sim

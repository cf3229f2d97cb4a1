// How addresses are laid out. A generic address of shared, local or parameter memory is its
// window's base plus the 32-bit address that the state space itself uses. No host pointer looks
// like one.
#pragma once

#include <cstdint>

namespace warpcamp::sim {

inline constexpr std::uint64_t shared_window = std::uint64_t{1} << 48;
inline constexpr std::uint64_t local_window = std::uint64_t{2} << 48;
inline constexpr std::uint64_t parameter_window = std::uint64_t{3} << 48;
inline constexpr std::uint64_t function_window = std::uint64_t{4} << 48;

constexpr std::uint64_t within_window(std::uint64_t address) { return address & 0xffffffff; }

/// Rounded, so that an address that has strayed a long way still belongs to its window.
constexpr std::uint64_t window_of(std::uint64_t address) {
  return (address + (std::uint64_t{1} << 47)) >> 48 << 48;
}

// Each __shared__ variable lies alone in the middle of a slot, so that an overrun cannot land in
// its neighbour. The locals of each level of the call stack do too.
inline constexpr int shared_slot_bits = 19;
inline constexpr int local_slot_bits = 21;
inline constexpr std::uint32_t shared_slots = 4096;
inline constexpr std::uint32_t deepest_call = 1024;

inline constexpr std::uint32_t dynamic_shared_slot = 1;
inline constexpr std::uint32_t reserved_shared_slot = 2;  ///< scratch for cooperative groups

constexpr std::uint64_t shared_slot_address(std::uint64_t slot) {
  return (2 * slot + 1) << (shared_slot_bits - 1);
}

/// Cooperative groups count on finding their scratch cleared.
inline constexpr std::uint64_t cleared_shared_address =
    shared_window + shared_slot_address(reserved_shared_slot);

constexpr std::uint64_t local_slot_address(std::uint64_t depth) {
  return (2 * depth + 1) << (local_slot_bits - 1);
}

}  // namespace warpcamp::sim

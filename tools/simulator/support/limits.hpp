// The simulated device. Its limits are those of compute capability 8.0; its size is small, so that
// grids which are sized by the device stay quick to run.
#pragma once

#include <array>
#include <cstdint>

namespace warpcamp::sim::limits {

inline constexpr int sm_count = 4;
inline constexpr std::uint64_t memory_bytes = std::uint64_t{8} << 30;

inline constexpr int threads_per_block = 1024;
inline constexpr int threads_per_sm = 2048;
inline constexpr int blocks_per_sm = 32;
inline constexpr int barriers = 16;
inline constexpr std::array<unsigned, 3> block_size = {1024, 1024, 64};
inline constexpr std::array<unsigned, 3> grid_size = {2147483647, 65535, 65535};

inline constexpr int shared_bytes = 48 * 1024;
inline constexpr int shared_bytes_opt_in = 163 * 1024;
inline constexpr int shared_bytes_per_sm = 164 * 1024;
inline constexpr int reserved_shared_bytes = 1024;
inline constexpr int local_bytes = 512 * 1024;
inline constexpr int constant_bytes = 64 * 1024;
inline constexpr int parameter_bytes = 32764;

}  // namespace warpcamp::sim::limits

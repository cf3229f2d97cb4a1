#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <source_location>
#include <string>

#include <warpcamp/error.hpp>

namespace warpcamp {

/// The facts about a GPU that decide how a kernel should be sized and how fast it can be.
struct Device {
  std::string name;
  int compute_capability = 0;  ///< as in sm_XY: 90 for 9.0
  int sm_count = 0;
  int threads_per_sm = 0;
  std::size_t memory_bytes = 0;
  std::size_t l2_bytes = 0;
  std::size_t shared_bytes_per_block = 0;  ///< the most that a kernel can opt in to
  double clock_hz = 0;
  double peak_bytes_per_second = 0;  ///< from the memory's clock and bus; no kernel reaches it
  double peak_fp32_flops = 0;        ///< without tensor cores
};

inline int current_device(std::source_location where = std::source_location::current()) {
  int device = 0;
  check(cudaGetDevice(&device), where);
  return device;
}

inline Device describe_device(int index = current_device(),
                              std::source_location where = std::source_location::current()) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), where);
  // CUDA 13 took the clocks out of cudaDeviceProp.
  const auto hertz = [&](cudaDeviceAttr clock) {
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, clock, index), where);
    return kilohertz * 1e3;
  };
  const int capability = properties.major * 10 + properties.minor;
  const int fp32_lanes_per_sm = capability <= 80 ? 64 : 128;
  const double clock_hz = hertz(cudaDevAttrClockRate);
  const double transfers_per_second = 2 * hertz(cudaDevAttrMemoryClockRate);
  return {.name = properties.name,
          .compute_capability = capability,
          .sm_count = properties.multiProcessorCount,
          .threads_per_sm = properties.maxThreadsPerMultiProcessor,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .shared_bytes_per_block = properties.sharedMemPerBlockOptin,
          .clock_hz = clock_hz,
          .peak_bytes_per_second = transfers_per_second * properties.memoryBusWidth / 8,
          .peak_fp32_flops = 2 * clock_hz * fp32_lanes_per_sm * properties.multiProcessorCount};
}

}  // namespace warpcamp

#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

#include <warpcamp/device.hpp>
#include <warpcamp/error.hpp>

#include "protocol/messages.hpp"

namespace warpcamp::worker {

inline CudaFailure describe_failure(cudaError_t code) {
  if (code == cudaSuccess) return {};
  return {code, std::string(cudaGetErrorString(code)) + " (" + cudaGetErrorName(code) + ')',
          std::string(likely_cause(code))};
}

inline std::vector<std::vector<int>> find_peers(int device_count) {
  std::vector<std::vector<int>> peers(device_count);
  for (int device = 0; device < device_count; ++device) {
    for (int other = 0; other < device_count; ++other) {
      int can_access = 0;
      if (other != device) check(cudaDeviceCanAccessPeer(&can_access, device, other));
      if (can_access != 0) peers[device].push_back(other);
    }
  }
  return peers;
}

/// Describes device 0. Opening it as well takes a few tenths of a second, and finds its free
/// memory.
inline Probe probe_device(bool open) {
  Probe probe;
  try {
    check(cudaDriverGetVersion(&probe.driver_version));
    check(cudaGetDeviceCount(&probe.device_count));
    probe.device = describe_device(0);
    if (open) probe.peers = find_peers(probe.device_count);
    std::size_t total_bytes = 0;
    if (open) check(cudaMemGetInfo(&probe.free_bytes, &total_bytes));
  } catch (const CudaError& error) {
    const auto failure = describe_failure(error.code());
    probe.error = error.code();
    probe.problem = failure.cause.empty() ? "CUDA says: " + failure.text + '.' : failure.cause;
  }
  return probe;
}

}  // namespace warpcamp::worker

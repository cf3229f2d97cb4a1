#pragma once

#include <cuda_runtime_api.h>

#include <warpcamp/error.hpp>

namespace lab {

/// Lets the current device reach the memory of `peer` where the hardware can, and says whether it
/// does.
inline bool enable_peer_access(int peer) {
  int device = 0;
  int can_access = 0;
  warpcamp::check(cudaGetDevice(&device));
  if (peer == device) return true;
  warpcamp::check(cudaDeviceCanAccessPeer(&can_access, device, peer));
  if (can_access == 0) return false;
  const cudaError_t status = cudaDeviceEnablePeerAccess(peer, 0);
  if (status == cudaErrorPeerAccessAlreadyEnabled) {
    cudaGetLastError();  // No fault, so it must not be left for the next check to find.
  } else {
    warpcamp::check(status);
  }
  return true;
}

}  // namespace lab

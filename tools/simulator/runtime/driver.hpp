// Include this, and not the toolkit's cuda.h, so that the definitions are exported.
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

/// The two have the same numbers.
inline CUresult as_result(cudaError_t code) { return static_cast<CUresult>(code); }

/// These throw ApiError if there is no such device.
CUcontext context_of(int device);
int device_of(CUcontext context);

template <class Body>
CUresult driver_api(const Body& body, const char* name = __builtin_FUNCTION()) {
  const cudaError_t last_error = host_thread().last_error;
  const cudaError_t code = api(body, FindingKind::api_error, name);
  host_thread().last_error = last_error;
  return as_result(code);
}

}  // namespace warpcamp::sim

// The one piece of Warpcamp that a lab's code sees. Kept tiny so that such a file compiles fast.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace lab {

/// What a lab's function may use besides its arguments.
struct Gpu {
  /// Launch on this stream. It is a blocking stream, so default-stream code is ordered with it.
  cudaStream_t stream;

  /// Streaming multiprocessors on the current device.
  int sm_count;

  /// Uninitialised device memory, aligned as cudaMalloc aligns it and valid until the function
  /// returns and its work is done. Do not free it. Unlike cudaMalloc, it costs no time.
  template <class T>
  T* scratch(size_t count) {
    return static_cast<T*>(allocate_scratch(count, sizeof(T)));
  }

  /// Set by the harness; call scratch() instead.
  void* (*allocate_scratch)(size_t count, size_t element_bytes);

  /// Set by the harness. The header of a lab that uses other labs calls their functions through it.
  void (*call_part)(const char* lab, const void* const* arguments, Gpu& gpu) = nullptr;
};

}  // namespace lab

using lab::Gpu;

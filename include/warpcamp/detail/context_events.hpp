#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <warpcamp/error.hpp>

namespace warpcamp::detail {

/// Events that order all streams of the current context at once (driver 12.5 and later). They are
/// looked up through the runtime, so that a program still starts on a machine with no driver.
class ContextEvents {
 public:
  bool available() const noexcept { return wait_ != nullptr && record_ != nullptr; }

  /// Work submitted from now on, to any stream, starts after `event`.
  void wait(cudaEvent_t event) const { require(wait_(context(), event)); }

  /// `event` completes when all work submitted so far, to any stream, has.
  void record(cudaEvent_t event) const { require(record_(context(), event)); }

 private:
  template <class Function>
  static Function* look_up(const char* name) {
    constexpr unsigned interface_version = 12050;
    void* function = nullptr;
    if (cudaGetDriverEntryPointByVersion(name, &function, interface_version, cudaEnableDefault,
                                         nullptr) != cudaSuccess) {
      cudaGetLastError();
      return nullptr;
    }
    return reinterpret_cast<Function*>(function);
  }

  // The driver's codes have the same numbers as the runtime's.
  static void require(CUresult result) { check(static_cast<cudaError_t>(result)); }

  CUcontext context() const {
    CUcontext current = nullptr;
    require(get_current_(&current));
    return current;
  }

  decltype(&cuCtxGetCurrent) get_current_ = look_up<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxWaitEvent) wait_ = look_up<decltype(cuCtxWaitEvent)>("cuCtxWaitEvent");
  decltype(&cuCtxRecordEvent) record_ = look_up<decltype(cuCtxRecordEvent)>("cuCtxRecordEvent");
};

}  // namespace warpcamp::detail

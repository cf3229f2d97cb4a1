#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <source_location>

#include <warpcamp/error.hpp>

namespace warpcamp {

/// Owns an event, and converts to cudaEvent_t wherever one is wanted.
class Event {
 public:
  explicit Event(unsigned flags = cudaEventDefault,
                 std::source_location where = std::source_location::current()) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), where);
    event_.reset(event);
  }

  cudaEvent_t get() const noexcept { return event_.get(); }
  operator cudaEvent_t() const noexcept { return get(); }

  void record(cudaStream_t stream, std::source_location where = std::source_location::current()) {
    check(cudaEventRecord(get(), stream), where);
  }

  void synchronize(std::source_location where = std::source_location::current()) const {
    check(cudaEventSynchronize(get()), where);
  }

  /// Waits for this event, and gives the device's time from `start` to it.
  double seconds_since(const Event& start,
                       std::source_location where = std::source_location::current()) const {
    synchronize(where);
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, get()), where);
    return milliseconds * 1e-3;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const noexcept { cudaEventDestroy(event); }
  };
  std::unique_ptr<CUevent_st, Destroy> event_;
};

}  // namespace warpcamp

// Times GPU work as it would run in a real program: from a cold cache, on whichever streams it
// uses.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <warpcamp/buffer.hpp>
#include <warpcamp/detail/context_events.hpp>
#include <warpcamp/device.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/event.hpp>
#include <warpcamp/stream.hpp>
#include <warpcamp/timing.hpp>

namespace warpcamp {
namespace detail {

// A kernel cannot be inline, so those in headers are templates: any number of files may include
// them.

// Evicts by reading. Writing would leave dirty lines, whose write-back the next sample would pay
// for.
template <class Word>
__global__ void read_all(Word* words, std::size_t count) {
  unsigned bits = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const Word word = words[i];
    bits |= word.x | word.y | word.z | word.w;
  }
  if (bits != 0) words->x = 0;  // Never true, but the compiler cannot know, so the loads stay.
}

// Bounded on purpose: a kernel that waited for the host would deadlock with work that synchronises.
template <class Cycles>
__global__ void spin(Cycles cycles) {
  const Cycles start = clock64();
  while (clock64() - start < cycles) {
  }
}

}  // namespace detail

enum class Cache { cold, warm };

/// Takes single samples on the current device. For a median in one call, see measure().
class Timer {
 public:
  explicit Timer(Cache cache = Cache::cold)
      : device_(describe_device()),
        eviction_(cache == Cache::cold ? 2 * device_.l2_bytes / sizeof(uint4) : 0) {
    if (eviction_.size() > 0) check(cudaMemset(eviction_.data(), 0, eviction_.bytes()));
  }

  /// The seconds that the device takes for everything `work` submits, to any of its streams.
  double sample(std::invocable<cudaStream_t> auto&& work, double head_start = usual_head_start) {
    using Clock = std::chrono::steady_clock;
    // An older driver cannot hold other streams back, so their work could hide in a long spin.
    const bool sees_all_streams = context_events_.available();
    const double spin_seconds =
        sees_all_streams ? head_start : std::min(head_start, usual_head_start);
    check(cudaDeviceSynchronize());
    if (eviction_.size() > 0) evict_l2();

    // The device spins while the host submits the work, so launch latency stays out of the sample.
    const auto spin_started = Clock::now();
    detail::spin<<<1, 1, 0, stream_>>>(static_cast<long long>(spin_seconds * device_.clock_hz));
    start_.record(stream_);
    if (sees_all_streams) context_events_.wait(start_);

    work(stream_.get());
    check_launch();

    if (sees_all_streams) {
      context_events_.record(stop_);
    } else {
      stop_.record(stream_);
    }
    stop_.synchronize();
    const auto stopped = Clock::now();
    check(cudaDeviceSynchronize());
    const auto all_done = Clock::now();

    // The host's clock is coarse, but it stands in where the events cannot be believed: when an
    // older driver's stream event has missed work on other streams, and when the stop still holds
    // the time of the sample before, which happens on a GPU shared with other processes.
    const double seconds = stop_.seconds_since(start_);
    if (seconds > 0 && (sees_all_streams || all_done - stopped < idle_wait_limit)) return seconds;
    return std::chrono::duration<double>(all_done - spin_started).count() - spin_seconds;
  }

 private:
  static constexpr std::chrono::microseconds idle_wait_limit{20};

  void evict_l2() {
    // Lines marked as persisting survive eviction. The call fails where there are none to have.
    if (cudaCtxResetPersistingL2Cache() != cudaSuccess) cudaGetLastError();
    detail::read_all<<<device_.sm_count * 8, 256, 0, stream_>>>(eviction_.data(), eviction_.size());
    stream_.synchronize();
  }

  Device device_;
  Buffer<uint4> eviction_;
  Stream stream_;
  Event start_;
  Event stop_;
  detail::ContextEvents context_events_;
};

struct MeasureOptions {
  int warm_ups = 2;  ///< the first call of a kernel also loads it
  int samples = 31;
  Cache cache = Cache::cold;
  double head_start = usual_head_start;  ///< raise it if `work` is slow to make its launches
};

/// Times `work`, which takes a stream and is called once for each warm-up and sample.
Timing measure(std::invocable<cudaStream_t> auto&& work, MeasureOptions options = {}) {
  Timer timer(options.cache);
  for (int i = 0; i < options.warm_ups; ++i) timer.sample(work, options.head_start);
  std::vector<double> seconds;
  seconds.reserve(options.samples);
  for (int i = 0; i < options.samples; ++i)
    seconds.push_back(timer.sample(work, options.head_start));
  return summarize(std::move(seconds));
}

}  // namespace warpcamp

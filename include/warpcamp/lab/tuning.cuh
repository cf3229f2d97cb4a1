// A library often has several ways to do one thing, and its own first choice is not always the
// fastest. A fair peer tries them.
#pragma once

#include <concepts>
#include <stdexcept>

#include <warpcamp/timer.cuh>

namespace warpcamp::vendor {

/// Times `run(way, stream)` for each way from 0 up to `ways`, as `bench` would, and gives the
/// fastest. One that throws is passed over. Keep the answer: this takes milliseconds for each way.
int fastest_way(int ways, std::invocable<int, cudaStream_t> auto run) {
  constexpr int samples = 7;
  Timer timer;
  int fastest = -1;
  double least = 0;
  for (int way = 0; way < ways; ++way) {
    const auto work = [&](cudaStream_t stream) { run(way, stream); };
    try {
      timer.sample(work);  // loads its kernels
    } catch (const std::runtime_error&) {
      continue;
    }
    std::vector seconds = {timer.sample(work)};
    if (fastest >= 0 && seconds.front() > 1.5 * least) continue;
    while (seconds.size() < samples) seconds.push_back(timer.sample(work));
    if (const double median = summarize(seconds).median; fastest < 0 || median < least) {
      fastest = way;
      least = median;
    }
  }
  if (fastest < 0) throw std::runtime_error("The library has no way to do this on this GPU.");
  return fastest;
}

}  // namespace warpcamp::vendor

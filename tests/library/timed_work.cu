#include <vector>
#include <warpcamp/warpcamp.cuh>

#include "timed_work.hpp"

__global__ void count_call(int* calls) { ++*calls; }

Counted measure_counting_kernel(int warm_ups, int samples) {
  const warpcamp::Range range("counting");
  warpcamp::Buffer<int> calls(std::vector{0});
  const auto work = [&](cudaStream_t stream) {
    count_call<<<1, 1, 0, stream>>>(calls.data());
    warpcamp::check(cudaDeviceSynchronize());
  };
  const auto timing = warpcamp::measure(work, {.warm_ups = warm_ups, .samples = samples});
  return {timing, calls.to_host().front()};
}

void measure_refused_launch() {
  warpcamp::measure([](cudaStream_t stream) { count_call<<<1, 4096, 0, stream>>>(nullptr); });
}

// Lends the timer that `warpcamp bench` uses to time_peers.py.
#include <cstdio>
#include <exception>

#include <warpcamp/timer.cuh>

#include "../../tools/protocol/head_start.hpp"

extern "C" bool measure(void (*work)(cudaStream_t), int samples, warpcamp::Timing* timing) {
  try {
    *timing =
        warpcamp::measure(work, {.samples = samples, .head_start = warpcamp::python_head_start});
    return true;
  } catch (const std::exception& error) {  // It cannot travel through Python's frames.
    std::fprintf(stderr, "%s\n", error.what());
    return false;
  }
}

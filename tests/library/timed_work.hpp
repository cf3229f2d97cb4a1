// The parts of the timer's tests that nvcc has to compile.
#pragma once

#include <warpcamp/timing.hpp>

struct Counted {
  warpcamp::Timing timing;
  int calls = 0;
};

/// Measures a kernel that counts its calls, and that the host waits for.
Counted measure_counting_kernel(int warm_ups, int samples);

void measure_refused_launch();

/// Measures, from a second file with the same headers, until it has a rate for each ceiling.
bool has_all_ceilings();

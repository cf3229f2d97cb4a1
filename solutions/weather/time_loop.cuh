// The order of the sweeps, and the peak wind.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/nvtx.hpp>

#include "euler.cuh"

namespace lab {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

inline int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

// A block for each row.
static __global__ void peak_wind_kernel(Field air, const Rest* rest, double* peak) {
  const int k = blockIdx.x;
  double speed = 0;
  for (int i = threadIdx.x; i < air.cols; i += blockDim.x) {
    speed = fmax(speed, vertical_speed(air.load(k, i), rest, k));
  }
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    speed = fmax(speed, __shfl_down_sync(all_lanes, speed, distance));
  }
  // Doubles from 0 up are in the same order as their bits.
  if (threadIdx.x % warp_size == 0) {
    atomicMax(reinterpret_cast<long long*>(peak), __double_as_longlong(speed));
  }
}

// `take_step(first, second)` sweeps along those two axes, and leaves the result in `air`.
template <class Step>
void time_loop(Field air, const Rest* rest, double* peak_winds, int steps, cudaStream_t stream,
               const Step& take_step) {
  warpcamp::check(cudaMemsetAsync(peak_winds, 0, steps * sizeof(double), stream));
  for (int step = 0; step < steps; ++step) {
    const warpcamp::Range range("step");
    const bool x_first = step % 2 == 0;
    take_step(x_first ? Axis::x : Axis::z, x_first ? Axis::z : Axis::x);
    peak_wind_kernel<<<air.rows, 256, 0, stream>>>(air, rest, peak_winds + step);
  }
}

}  // namespace lab

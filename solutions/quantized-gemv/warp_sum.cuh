// A sum over the lanes of a warp.
#pragma once

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

// All 32 lanes must call this. Lane 0 gets the sum.
inline __device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

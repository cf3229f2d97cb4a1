// A warp's lanes help each other with the rows that are too long for one.
#pragma once

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

// Each lane that `wants_help` has its `sum` set to that of products[begin] up to products[end]. The
// whole warp takes on one such range after another, so all 32 lanes must call this.
__device__ inline void sum_as_warp(const double* products, int begin, int end, bool wants_help,
                                   double& sum) {
  const int lane = threadIdx.x % warp_size;
  for (unsigned left = __ballot_sync(all_lanes, wants_help); left != 0; left &= left - 1) {
    const int owner = __ffs(left) - 1;
    const int its_begin = __shfl_sync(all_lanes, begin, owner);
    const int its_end = __shfl_sync(all_lanes, end, owner);
    double part = 0;
    for (int k = its_begin + lane; k < its_end; k += warp_size) part += products[k];
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      part += __shfl_xor_sync(all_lanes, part, distance);
    }
    if (lane == owner) sum = part;
  }
}

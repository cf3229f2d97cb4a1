// The largest change of a block's cells.
#pragma once

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

// fmax takes more instructions, to pass over NaN.
__device__ inline double larger(double a, double b) { return a > b ? a : b; }

// All 32 lanes must call this. Lane 0 gets the maximum.
__device__ inline double warp_max(double value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = larger(value, __shfl_down_sync(all_lanes, value, distance));
  }
  return value;
}

// Raises largest[s] to the greatest changes[s] of the block's threads, which must all call this.
template <int warps, int sweeps>
__device__ void raise_largest(double* largest, const double (&changes)[sweeps]) {
  __shared__ double of_warp[warps][sweeps];
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const double change = warp_max(changes[sweep]);
    if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size][sweep] = change;
  }
  __syncthreads();
  if (threadIdx.x >= sweeps) return;

  double change = 0;
  for (int warp = 0; warp < warps; ++warp) change = larger(change, of_warp[warp][threadIdx.x]);
  // There is no atomicMax for doubles, but those from 0 up are in the same order as their bits.
  atomicMax(reinterpret_cast<long long*>(largest + threadIdx.x), __double_as_longlong(change));
}

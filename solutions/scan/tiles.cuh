// A tile in a block's registers, its sum, and its scan.
#pragma once

#include "scan.hpp"
#include "warp.cuh"

constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;

// A warp owns `rows` consecutive rows of the tile. In each row, every lane owns one 16-byte vector.
constexpr int rows = 8;
constexpr int row_size = 4 * warp_size;
constexpr int tile_size = warps * rows * row_size;
using Vectors = uint4[rows];

// Where this thread's vector of the first row starts.
inline __device__ size_t first_index(size_t tile) {
  return tile * tile_size + warp_id() * rows * row_size + lane_id() * 4;
}

// The sum of `value` over this lane and the lanes below it.
inline __device__ unsigned warp_scan(unsigned value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, value, distance);
    if (lane_id() >= distance) value += below;
  }
  return value;
}

inline __device__ void store_guarded(uint4 v, unsigned* out, size_t i, size_t n) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = v;
  } else {
    if (i < n) out[i] = v.x;
    if (i + 1 < n) out[i + 1] = v.y;
    if (i + 2 < n) out[i + 2] = v.z;
  }
}

// Elements past the end read as zero. No branch comes between the loads, or each would be waited
// for.
inline __device__ void load_tile(Vectors& vectors, const unsigned* in, size_t tile, size_t n) {
  const unsigned* own = in + first_index(tile);
  if ((tile + 1) * tile_size <= n) {
#pragma unroll
    for (int row = 0; row < rows; ++row)
      vectors[row] = *reinterpret_cast<const uint4*>(own + row * row_size);
    return;
  }
  const auto at = [own, left = static_cast<int>(n - first_index(tile))](int i) {
    return i < left ? own[i] : 0;
  };
#pragma unroll
  for (int i = 0; i < rows * row_size; i += row_size)
    vectors[i / row_size] = {at(i), at(i + 1), at(i + 2), at(i + 3)};
}

struct Sums {
  unsigned earlier_warps;  // of this tile
  unsigned tile;
};

// All threads of the block must call this, once.
inline __device__ Sums sum_tile(const Vectors& vectors) {
  __shared__ unsigned warp_totals[warps];
  unsigned sum = 0;
#pragma unroll
  for (const uint4& v : vectors) sum += v.x + v.y + v.z + v.w;
  sum = warp_sum(sum);
  if (lane_id() == 0) warp_totals[warp_id()] = sum;
  __syncthreads();
  const unsigned total = lane_id() < warps ? warp_totals[lane_id()] : 0;
  return {warp_sum(lane_id() < warp_id() ? total : 0), warp_sum(total)};
}

// `carry` is the sum of everything before this warp's first row.
inline __device__ void scan_and_store(const Vectors& vectors, unsigned carry, unsigned* out,
                                      size_t tile, size_t n) {
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const uint4 v = vectors[row];
    const unsigned so_far = carry + warp_scan(v.x + v.y + v.z + v.w);
    const uint4 sums{so_far - v.w - v.z - v.y, so_far - v.w - v.z, so_far - v.w, so_far};
    store_guarded(sums, out, first_index(tile) + row * row_size, n);
    carry = __shfl_sync(all_lanes, so_far, warp_size - 1);
  }
}

#include "scan.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;

// The sum of `value` over this lane and the lanes below it. All 32 lanes must call this.
__device__ unsigned warp_scan(unsigned value) {
  const int lane = threadIdx.x % warp_size;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += below;
  }
  return value;
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  // TODO 1: each warp starts from zero. Add the totals of the warps before it. About 10 lines.
  const unsigned sum = warp_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = sum;
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  // TODO 2: so does each block. Find every tile's total, scan the totals, and give each tile the
  // sum of those before it. gpu.scratch<unsigned>(count) has room for them. About 20 lines.
  const size_t tiles = (n + block_size - 1) / block_size;
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, n);
}

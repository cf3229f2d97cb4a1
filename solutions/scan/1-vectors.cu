// Give a thread four neighbouring elements at a time, in one 16-byte load. It adds those up by
// itself, so the shuffles and barriers of one block scan serve four times as many elements.
#include "scan.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;
constexpr int rounds = 8;
constexpr int round_size = 4 * block_size;
constexpr int tile_size = rounds * round_size;

// The sum of `value` over this lane and the lanes below it. All 32 lanes must call this.
__device__ unsigned warp_scan(unsigned value) {
  const int lane = threadIdx.x % warp_size;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += below;
  }
  return value;
}

struct Sums {
  unsigned so_far;  // over this thread and the threads below it
  unsigned total;   // over the block
};

// All threads of the block must call this.
__device__ Sums block_scan(unsigned value) {
  __shared__ unsigned warp_totals[warps];
  const int warp = threadIdx.x / warp_size;
  Sums sums{warp_scan(value), 0};
  if (threadIdx.x % warp_size == warp_size - 1) warp_totals[warp] = sums.so_far;
  __syncthreads();
  for (int other = 0; other < warps; ++other) {
    if (other < warp) sums.so_far += warp_totals[other];
    sums.total += warp_totals[other];
  }
  __syncthreads();  // the next call overwrites warp_totals
  return sums;
}

// Where this thread's vector starts: a multiple of 4, as a uint4 needs.
__device__ size_t index_in(int round) {
  return size_t{blockIdx.x} * tile_size + round * round_size + threadIdx.x * 4;
}

// Elements past the end read as zero.
__device__ uint4 load_guarded(const unsigned* in, size_t i, size_t n) {
  if (i + 4 <= n) return *reinterpret_cast<const uint4*>(in + i);
  return {i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0};
}

__device__ void store_guarded(uint4 v, unsigned* out, size_t i, size_t n) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = v;
  } else {
    if (i < n) out[i] = v.x;
    if (i + 1 < n) out[i + 1] = v.y;
    if (i + 2 < n) out[i + 2] = v.z;
  }
}

__global__ void sum_tiles(const unsigned* in, unsigned* totals, size_t n) {
  unsigned value = 0;
  for (int round = 0; round < rounds; ++round) {
    const uint4 v = load_guarded(in, index_in(round), n);
    value += v.x + v.y + v.z + v.w;
  }
  const unsigned total = block_scan(value).total;
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// scanned_totals[t] is the sum of tiles 0 to t. The first tile does not read it.
__global__ void scan_tiles(const unsigned* in, const unsigned* scanned_totals, unsigned* out,
                           size_t n) {
  unsigned carry = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
  for (int round = 0; round < rounds; ++round) {
    const uint4 v = load_guarded(in, index_in(round), n);
    const Sums sums = block_scan(v.x + v.y + v.z + v.w);
    const unsigned last = carry + sums.so_far;  // the output for v.w
    const uint4 outputs{last - v.w - v.z - v.y, last - v.w - v.z, last - v.w, last};
    store_guarded(outputs, out, index_in(round), n);
    carry += sums.total;
  }
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  unsigned* scanned_totals = gpu.scratch<unsigned>(tiles);
  if (tiles > 1) {
    unsigned* totals = gpu.scratch<unsigned>(tiles);
    sum_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, totals, n);
    scan(totals, scanned_totals, tiles, gpu);  // the same problem, tile_size times smaller
  }
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, scanned_totals, out, n);
}

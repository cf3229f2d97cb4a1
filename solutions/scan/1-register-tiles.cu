// Hold the whole tile in registers, 32 elements a thread, loaded as vectors. All its loads are in
// flight together, one warp scan serves 128 elements, and the block meets at one barrier a tile.
#include "scan.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;

// A warp owns `rows` consecutive rows of the tile. In each row, every lane owns one 16-byte vector.
constexpr int rows = 8;
constexpr int row_size = 4 * warp_size;
constexpr int tile_size = warps * rows * row_size;
using Vectors = uint4[rows];

__device__ int lane_id() { return threadIdx.x % warp_size; }
__device__ int warp_id() { return threadIdx.x / warp_size; }

// Where this thread's vector of the first row starts.
__device__ size_t first_index(size_t tile) {
  return tile * tile_size + warp_id() * rows * row_size + lane_id() * 4;
}

// The sum of `value` over this lane and the lanes below it.
__device__ unsigned warp_scan(unsigned value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, value, distance);
    if (lane_id() >= distance) value += below;
  }
  return value;
}

// Every lane gets the sum.
__device__ unsigned warp_sum(unsigned value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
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

__device__ void load_tile(Vectors& vectors, const unsigned* in, size_t tile, size_t n) {
  const size_t first = first_index(tile);
  if ((tile + 1) * tile_size <= n) {  // a whole tile: no branch comes between its loads
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      vectors[row] = *reinterpret_cast<const uint4*>(in + first + row * row_size);
    }
  } else {
#pragma unroll
    for (int row = 0; row < rows; ++row) vectors[row] = load_guarded(in, first + row * row_size, n);
  }
}

struct Sums {
  unsigned earlier_warps;
  unsigned tile;
};

// All threads of the block must call this, once.
__device__ Sums sum_tile(const Vectors& vectors) {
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
__device__ void scan_and_store(const Vectors& vectors, unsigned carry, unsigned* out, size_t tile,
                               size_t n) {
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const uint4 v = vectors[row];
    const unsigned so_far = carry + warp_scan(v.x + v.y + v.z + v.w);
    const uint4 sums{so_far - v.w - v.z - v.y, so_far - v.w - v.z, so_far - v.w, so_far};
    store_guarded(sums, out, first_index(tile) + row * row_size, n);
    carry = __shfl_sync(all_lanes, so_far, warp_size - 1);
  }
}

__global__ void sum_tiles(const unsigned* __restrict__ in, unsigned* totals, size_t n) {
  Vectors vectors;
  load_tile(vectors, in, blockIdx.x, n);
  const Sums sums = sum_tile(vectors);
  if (threadIdx.x == 0) totals[blockIdx.x] = sums.tile;
}

// scanned_totals[t] is the sum of tiles 0 to t. The first tile does not read it.
__global__ void scan_tiles(const unsigned* __restrict__ in, const unsigned* scanned_totals,
                           unsigned* out, size_t n) {
  Vectors vectors;
  load_tile(vectors, in, blockIdx.x, n);
  const unsigned earlier_tiles = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
  scan_and_store(vectors, earlier_tiles + sum_tile(vectors).earlier_warps, out, blockIdx.x, n);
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

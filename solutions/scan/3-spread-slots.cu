// Give each tile's slot a cache line of its own. Packed, the slots of all running blocks share a
// few dozen lines, and every poll and every update queues for those.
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

// What a tile has told the others: nothing yet, its own sum, or the sum up to its last element.
enum class Known : unsigned { nothing, own_sum, prefix };

struct Status {
  unsigned sum;
  Known known;
};

// A status travels as one atomic 64-bit word, so nobody can see a new flag with an old sum. It
// vouches for no other memory, which is why relaxed ordering is enough and no fence is needed.
struct alignas(128) Slot {
  unsigned long long word;
};

__device__ void publish(Slot& slot, Status status) {
  const auto word = static_cast<unsigned long long>(status.known) << 32 | status.sum;
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(&slot.word), "l"(word) : "memory");
}

__device__ unsigned long long peek(const Slot& slot) {
  unsigned long long word = 0;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(&slot.word) : "memory");
  return word;
}

__device__ Status wait_for(const Slot& slot) {
  unsigned long long word = 0;
  while (word == 0) word = peek(slot);
  return {static_cast<unsigned>(word), static_cast<Known>(word >> 32)};
}

// The sum of all tiles before this one. One whole warp calls this, and reads 32 slots at a time,
// nearest first, until it meets a prefix.
__device__ unsigned look_back(Slot* slots, int tile, unsigned own_sum) {
  if (lane_id() == 0) publish(slots[tile], {own_sum, Known::own_sum});
  unsigned sum = 0;
  unsigned prefix_lanes = 0;
  for (int other = tile - 1 - lane_id(); prefix_lanes == 0; other -= warp_size) {
    const Status status = other >= 0 ? wait_for(slots[other]) : Status{0, Known::prefix};
    prefix_lanes = __ballot_sync(all_lanes, status.known == Known::prefix);
    const bool covered = (prefix_lanes & ((1U << lane_id()) - 1)) != 0;  // by a nearer prefix
    sum += warp_sum(covered ? 0 : status.sum);
  }
  if (lane_id() == 0) publish(slots[tile], {sum + own_sum, Known::prefix});
  return sum;
}

// Four blocks a multiprocessor, so that some load while others wait.
__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const unsigned* __restrict__ in, unsigned* out, size_t n, Slot* slots,
               unsigned long long* tiles_taken) {
  __shared__ int tile;
  __shared__ unsigned earlier_tiles;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(tiles_taken, 1));
  __syncthreads();

  Vectors vectors;
  load_tile(vectors, in, tile, n);
  const Sums sums = sum_tile(vectors);
  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, sums.tile);
    if (lane_id() == 0) earlier_tiles = sum;
  }
  __syncthreads();
  scan_and_store(vectors, earlier_tiles + sums.earlier_warps, out, tile, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream);
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, n, slots, &slots[tiles].word);
}

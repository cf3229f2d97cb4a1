// Read the input once. A block learns where its elements go from the blocks before it, while the
// kernel runs, by the decoupled look-back of the scan ladder.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>

#include "compact.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int items = 16;  // for each thread
constexpr int tile_size = block_size * items;

using Load = cub::BlockLoad<int, block_size, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Scan = cub::BlockScan<unsigned, block_size>;

__device__ int lane_id() { return threadIdx.x % warp_size; }
__device__ int warp_id() { return threadIdx.x / warp_size; }

// Every lane gets the sum.
__device__ unsigned warp_sum(unsigned value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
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

__global__ void compact_tiles(const int* in, int* out, unsigned* count, size_t n, int threshold,
                              Slot* slots, unsigned long long* tiles_taken) {
  __shared__ int tile;
  __shared__ unsigned earlier_tiles;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ union {
    Load::TempStorage load;
    int kept[tile_size];
  } shared;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(tiles_taken, 1));
  __syncthreads();

  const size_t start = static_cast<size_t>(tile) * tile_size;
  const int length = min(n - start, size_t{tile_size});
  int values[items];
  Load(shared.load).Load(in + start, values, length, 0);
  __syncthreads();  // `kept` is about to overwrite `load`

  const auto is_kept = [&](int item) {
    return static_cast<int>(threadIdx.x) * items + item < length && values[item] >= threshold;
  };
  unsigned own = 0;
  for (int item = 0; item < items; ++item) own += is_kept(item) ? 1 : 0;
  unsigned place = 0;
  unsigned total = 0;
  Scan(scan_storage).ExclusiveSum(own, place, total);

  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, total);
    if (lane_id() == 0) earlier_tiles = sum;
  }
  for (int item = 0; item < items; ++item) {
    if (is_kept(item)) shared.kept[place++] = values[item];
  }
  __syncthreads();
  int* tile_out = out + earlier_tiles;
  for (unsigned i = threadIdx.x; i < total; i += block_size) tile_out[i] = shared.kept[i];
  if (threadIdx.x == 0 && start + length == n) *count = earlier_tiles + total;
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream);
  compact_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, count, n, threshold, slots,
                                                      &slots[tiles].word);
}

// Write the kernel, from the block primitives of the compact lab. Tiles are large, and a block
// waits for only one number from those before it: how many groups they began. Sums that cross a
// tile's edge are left for a second, tiny kernel.
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>

#include "group-by.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int items = 16;  // for each thread
constexpr int tile_size = block_size * items;

// Consecutive rows: how many groups begin among them, and the tally since the last that does.
struct Stretch {
  unsigned heads;
  float sum;
  int count;
};

struct Join {
  __device__ Stretch operator()(Stretch a, Stretch b) const {
    if (b.heads > 0) return {a.heads + b.heads, b.sum, b.count};
    return {a.heads, a.sum + b.sum, a.count + b.count};
  }
};

struct Differ {
  __device__ bool operator()(int a, int b) const { return a != b; }
};

// What a tile cannot finish by itself.
struct Edges {
  Stretch lead;  // its rows before its first head
  Stretch whole;
  unsigned earlier_groups;
};

template <class T>
using Load = cub::BlockLoad<T, block_size, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Heads = cub::BlockDiscontinuity<int, block_size>;
using Scan = cub::BlockScan<Stretch, block_size, cub::BLOCK_SCAN_WARP_SCANS>;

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

__global__ void __launch_bounds__(block_size, 4)
    group_tiles(const int* __restrict__ keys, const float* __restrict__ values, int* group_keys,
                float* means, int n, Edges* edges, Slot* slots, unsigned long long* tiles_taken) {
  __shared__ int tile;
  __shared__ unsigned earlier_groups;
  __shared__ Load<int>::TempStorage key_storage;
  __shared__ Load<float>::TempStorage value_storage;
  __shared__ Heads::TempStorage head_storage;
  __shared__ Scan::TempStorage scan_storage;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(tiles_taken, 1));
  __syncthreads();

  const int start = tile * tile_size;
  const int length = min(n - start, tile_size);
  const int key_before = start > 0 ? keys[start - 1] : ~keys[0];  // the first row is a head
  int own_keys[items];
  float own_values[items];
  bool is_head[items];
  // Rows past the end repeat the last key, so none is a head.
  Load<int>(key_storage).Load(keys + start, own_keys, length, keys[n - 1]);
  Load<float>(value_storage).Load(values + start, own_values, length, 0.0F);
  Heads(head_storage).FlagHeads(is_head, own_keys, Differ{}, key_before);

  const auto row = [&](int item) {
    const bool exists = static_cast<int>(threadIdx.x) * items + item < length;
    return Stretch{is_head[item] ? 1U : 0U, own_values[item], exists ? 1 : 0};
  };
  Stretch own{};
#pragma unroll
  for (int item = 0; item < items; ++item) own = Join{}(own, row(item));
  Stretch so_far{};
  Stretch whole{};
  Scan(scan_storage).ExclusiveScan(own, so_far, Stretch{}, Join{}, whole);

  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, whole.heads);
    if (lane_id() == 0) {
      earlier_groups = edges[tile].earlier_groups = sum;
      edges[tile].whole = whole;
      if (whole.heads == 0) edges[tile].lead = whole;
    }
  }
  __syncthreads();

#pragma unroll
  for (int item = 0; item < items; ++item) {
    if (is_head[item]) {  // which ends the group before it
      const unsigned group = earlier_groups + so_far.heads;
      group_keys[group] = own_keys[item];
      if (so_far.heads > 0) {
        means[group - 1] = so_far.sum / so_far.count;
      } else {
        edges[tile].lead = so_far;
      }
    }
    so_far = Join{}(so_far, row(item));
  }
}

// A thread finishes the last group that begins in its tile, with the leads of the tiles after it.
__global__ void finish_groups(const Edges* edges, float* means, size_t* groups, int tiles) {
  const int tile = blockIdx.x * block_size + threadIdx.x;
  if (tile >= tiles) return;
  Stretch last = edges[tile].whole;
  const unsigned groups_so_far = edges[tile].earlier_groups + last.heads;
  if (tile == tiles - 1) *groups = groups_so_far;
  if (last.heads == 0) return;
  for (int next = tile + 1; next < tiles; ++next) {
    last = Join{}(last, edges[next].lead);
    if (edges[next].whole.heads > 0) break;
  }
  means[groups_so_far - 1] = last.sum / last.count;
}

void lab::group_by(const int* keys, const float* values, int* group_keys, float* means,
                   size_t* groups, size_t n, Gpu& gpu) {
  const int tiles = (n + tile_size - 1) / tile_size;
  Edges* edges = gpu.scratch<Edges>(tiles);
  size_t* count = gpu.scratch<size_t>(1);
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream);
  group_tiles<<<tiles, block_size, 0, gpu.stream>>>(keys, values, group_keys, means, n, edges,
                                                    slots, &slots[tiles].word);
  const int blocks = (tiles + block_size - 1) / block_size;
  finish_groups<<<blocks, block_size, 0, gpu.stream>>>(edges, means, count, tiles);
  cudaMemcpyAsync(groups, count, sizeof *count, cudaMemcpyDeviceToHost, gpu.stream);
  cudaStreamSynchronize(gpu.stream);
}

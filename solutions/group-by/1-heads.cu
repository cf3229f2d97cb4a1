// Write the kernels. Finding the rows that begin a group is a compaction, in large tiles whose
// look-back carries only a count. With those known, a warp can average each group by itself.
#include <cub/block/block_scan.cuh>

#include <warpcamp/error.hpp>

#include "heads.cuh"

using Scan = cub::BlockScan<unsigned, block_size>;

// Group g is the rows from starts[g] up to starts[g + 1].
__global__ void find_heads(const int* __restrict__ keys, int* group_keys, int* starts,
                           size_t* groups, int n, Slot* slots, unsigned long long* tiles_taken) {
  __shared__ unsigned earlier_groups;
  __shared__ Load<int>::TempStorage key_storage;
  __shared__ Heads::TempStorage head_storage;
  __shared__ Scan::TempStorage scan_storage;

  const int tile = take_ticket(tiles_taken);
  const int start = tile * tile_size;
  const int length = min(n - start, tile_size);
  const int key_before = start > 0 ? keys[start - 1] : ~keys[0];  // the first row is a head
  int own_keys[items];
  bool is_head[items];
  // Rows past the end repeat the last key, so none is a head.
  Load<int>(key_storage).Load(keys + start, own_keys, length, keys[n - 1]);
  Heads(head_storage).FlagHeads(is_head, own_keys, Differ{}, key_before);

  unsigned own = 0;
  for (const bool head : is_head) own += head ? 1 : 0;
  unsigned group = 0;
  unsigned total = 0;
  Scan(scan_storage).ExclusiveSum(own, group, total);
  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, total);
    if (lane_id() == 0) earlier_groups = sum;
  }
  __syncthreads();

  group += earlier_groups;
#pragma unroll
  for (int item = 0; item < items; ++item) {
    if (!is_head[item]) continue;
    group_keys[group] = own_keys[item];
    starts[group++] = start + static_cast<int>(threadIdx.x) * items + item;
  }
  if (threadIdx.x == 0 && start + length == n) {
    *groups = earlier_groups + total;
    starts[earlier_groups + total] = n;
  }
}

// The host does not know yet how many groups there are, so the warps stride over them.
__global__ void average_groups(const float* __restrict__ values, const int* starts,
                               const size_t* groups, float* means) {
  constexpr int warps = block_size / warp_size;
  const size_t count = *groups;
  for (size_t group = blockIdx.x * warps + warp_id(); group < count; group += gridDim.x * warps) {
    const int first = starts[group];
    const int end = starts[group + 1];
    float sum = 0;
    // Starting at a multiple of 32 keeps each load within one cache line.
    for (int row = first - first % warp_size + lane_id(); row < end; row += warp_size) {
      if (row >= first) sum += values[row];
    }
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(all_lanes, sum, distance);
    }
    if (lane_id() == 0) means[group] = sum / (end - first);
  }
}

void lab::group_by(const int* keys, const float* values, int* group_keys, float* means,
                   size_t* groups, size_t n, Gpu& gpu) {
  constexpr int blocks_per_sm = 8;
  const int tiles = (n + tile_size - 1) / tile_size;
  int* starts = gpu.scratch<int>(n + 1);
  size_t* count = gpu.scratch<size_t>(1);
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  warpcamp::check(cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream));
  find_heads<<<tiles, block_size, 0, gpu.stream>>>(keys, group_keys, starts, count, n, slots,
                                                   &slots[tiles].word);
  average_groups<<<gpu.sm_count * blocks_per_sm, block_size, 0, gpu.stream>>>(values, starts, count,
                                                                              means);
  warpcamp::check(
      cudaMemcpyAsync(groups, count, sizeof *count, cudaMemcpyDeviceToHost, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
}

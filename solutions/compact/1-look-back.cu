// Read the input once. A block learns where its elements go from the blocks before it, while the
// kernel runs, by the decoupled look-back of the scan ladder.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>

#include <warpcamp/error.hpp>

#include "../scan/look_back.cuh"
#include "compact.hpp"

constexpr int block_size = 256;
constexpr int items = 16;  // for each thread
constexpr int tile_size = block_size * items;

using Load = cub::BlockLoad<int, block_size, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Scan = cub::BlockScan<unsigned, block_size>;

// Each slot of the look-back has a cache line to itself.
struct alignas(128) Slot {
  unsigned long long word;
};

__global__ void compact_tiles(const int* in, int* out, unsigned* count, size_t n, int threshold,
                              Slot* slots, unsigned long long* tiles_taken) {
  __shared__ unsigned earlier_tiles;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ union {
    Load::TempStorage load;
    int kept[tile_size];
  } shared;

  const int tile = take_ticket(tiles_taken);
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

  // The other warps gather their elements meanwhile.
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
  const size_t tiles = 1 + (n - 1) / tile_size;
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  warpcamp::check(cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream));
  compact_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, count, n, threshold, slots,
                                                      &slots[tiles].word);
}

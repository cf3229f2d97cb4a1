#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "compact.hpp"

constexpr int block_size = 256;
constexpr int items = 16;  // for each thread
constexpr int tile_size = block_size * items;

using Load = cub::BlockLoad<int, block_size, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Reduce = cub::BlockReduce<unsigned, block_size>;
using Scan = cub::BlockScan<unsigned, block_size>;

__device__ size_t tile_start() { return size_t{blockIdx.x} * tile_size; }

// Only the last tile can be short.
__device__ int tile_length(size_t n) { return min(n - tile_start(), size_t{tile_size}); }

__global__ void count_tiles(const int* in, unsigned* counts, size_t n, int threshold) {
  __shared__ Reduce::TempStorage storage;
  const int length = tile_length(n);
  unsigned kept = 0;
  for (int item = 0; item < items; ++item) {
    const int i = item * block_size + threadIdx.x;
    if (i < length && in[tile_start() + i] >= threshold) ++kept;
  }
  const unsigned total = Reduce(storage).Sum(kept);  // only thread 0 gets the answer
  if (threadIdx.x == 0) counts[blockIdx.x] = total;
}

// One block finds where each tile's elements start in `out`.
__global__ void scan_counts(const unsigned* counts, unsigned* starts, unsigned* count, int tiles) {
  __shared__ Scan::TempStorage storage;
  unsigned carry = 0;
  for (int first = 0; first < tiles; first += block_size) {
    const int tile = first + threadIdx.x;
    unsigned before = 0;
    unsigned total = 0;
    Scan(storage).ExclusiveSum(tile < tiles ? counts[tile] : 0, before, total);
    if (tile < tiles) starts[tile] = carry + before;
    carry += total;
    __syncthreads();  // the next round uses the storage again
  }
  if (threadIdx.x == 0) *count = carry;
}

__global__ void compact_tiles(const int* in, const unsigned* starts, int* out, size_t n,
                              int threshold) {
  __shared__ Scan::TempStorage scan_storage;
  __shared__ union {
    Load::TempStorage load;
    int kept[tile_size];
  } shared;

  const int length = tile_length(n);
  int values[items];
  Load(shared.load).Load(in + tile_start(), values, length, 0);
  __syncthreads();  // `kept` is about to overwrite `load`

  const auto is_kept = [&](int item) {
    return static_cast<int>(threadIdx.x) * items + item < length && values[item] >= threshold;
  };
  unsigned own = 0;
  for (int item = 0; item < items; ++item) own += is_kept(item) ? 1 : 0;
  unsigned place = 0;
  unsigned total = 0;
  Scan(scan_storage).ExclusiveSum(own, place, total);

  // Threads' places lie apart, so the elements close ranks in shared memory before they go out.
  for (int item = 0; item < items; ++item) {
    if (is_kept(item)) shared.kept[place++] = values[item];
  }
  __syncthreads();
  int* tile_out = out + starts[blockIdx.x];
  for (unsigned i = threadIdx.x; i < total; i += block_size) tile_out[i] = shared.kept[i];
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  const int tiles = (n + tile_size - 1) / tile_size;
  unsigned* counts = gpu.scratch<unsigned>(tiles);
  unsigned* starts = gpu.scratch<unsigned>(tiles);
  count_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, counts, n, threshold);
  scan_counts<<<1, block_size, 0, gpu.stream>>>(counts, starts, count, tiles);
  compact_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, starts, out, n, threshold);
}

// Start the kernel while its slots are still being cleared, and have the input on its way by the
// time that they are. On a small array, starting is most of the time.
// needs: sm_90
#include "early_start.cuh"
#include "one_pass.cuh"
#include "prefetch.cuh"

// Each slot has a cache line to itself.
struct alignas(128) Slot {
  unsigned long long word;
};

__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const unsigned* __restrict__ in, unsigned* out, size_t n, Slot* slots,
               unsigned long long* tiles_taken, int tiles_ahead) {
  // No block comes early enough to prefetch the first tiles, whoever draws their tickets.
  if (blockIdx.x < tiles_ahead) prefetch_tile(in, blockIdx.x, n);
  cudaGridDependencySynchronize();
  const int tile = take_ticket(tiles_taken);
  Vectors vectors;
  load_tile(vectors, in, tile, n);
  prefetch_tile(in, tile + tiles_ahead, n);
  scan_after_earlier_tiles(vectors, slots, out, tile, n);
}

// It has nothing to look back at, and so needs nothing cleared.
__global__ void __launch_bounds__(block_size)
    scan_only_tile(const unsigned* __restrict__ in, unsigned* out, size_t n) {
  Vectors vectors;
  load_tile(vectors, in, 0, n);
  scan_and_store(vectors, sum_tile(vectors).earlier_warps, out, 0, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const unsigned tiles = (n + tile_size - 1) / tile_size;
  if (tiles == 1) return scan_only_tile<<<1, block_size, 0, gpu.stream>>>(in, out, n);
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  clear_and_launch(slots, tiles + 1,
                   {.gridDim = tiles, .blockDim = block_size, .stream = gpu.stream}, scan_tiles, in,
                   out, n, slots, &slots[tiles].word, gpu.sm_count);
}

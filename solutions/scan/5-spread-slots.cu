// Give each tile's slot a cache line of its own. Packed, the slots of all running blocks share a
// few dozen lines, and every poll and every update queues for those.
#include <warpcamp/error.hpp>

#include "one_pass.cuh"

// Each slot has a cache line to itself.
struct alignas(128) Slot {
  unsigned long long word;
};

// Four blocks a multiprocessor, so that some load while others wait.
__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const unsigned* __restrict__ in, unsigned* out, size_t n, Slot* slots,
               unsigned long long* tiles_taken) {
  const int tile = take_ticket(tiles_taken);
  Vectors vectors;
  load_tile(vectors, in, tile, n);
  scan_after_earlier_tiles(vectors, slots, out, tile, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  warpcamp::check(cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream));
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, n, slots, &slots[tiles].word);
}

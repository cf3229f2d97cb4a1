// Read the input once, not twice. Each block publishes its tile's sum, then adds up what earlier
// blocks have published while its tile waits in registers: the decoupled look-back.
#include "tiles.cuh"

// Four blocks a multiprocessor, so that some load while others wait.
__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const unsigned* __restrict__ in, unsigned* out, size_t n, PackedSlot* slots,
               unsigned long long* tiles_taken) {
  const int tile = take_ticket(tiles_taken);
  Vectors vectors;
  load_tile(vectors, in, tile, n);
  scan_after_earlier_tiles(vectors, slots, out, tile, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  PackedSlot* slots = gpu.scratch<PackedSlot>(tiles + 1);  // the extra one counts the tickets
  cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(PackedSlot), gpu.stream);
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, n, slots, &slots[tiles].word);
}

// Read the input once, not twice: a tile waits in registers until the block before it publishes the
// sum so far. A stepping stone, as each block has to wait for that one, which waited in its turn.
#include <warpcamp/error.hpp>
#include <warpcamp/steps/relaxed.cuh>

#include "ticket.cuh"
#include "tiles.cuh"

// A sum in the low half of the word, and a flag in the high half. 0 means that it is not there yet.
struct Slot {
  unsigned long long word;
};

// The two travel as one atomic word, so nobody can see a new flag with an old sum.
__device__ void publish(Slot& slot, unsigned sum) { store_relaxed(&slot.word, 1ULL << 32 | sum); }

__device__ unsigned wait_for(const Slot& slot) {
  unsigned long long word = 0;
  while (word == 0) word = load_relaxed(&slot.word);
  return static_cast<unsigned>(word);
}

// Four blocks a multiprocessor, so that some load while others wait.
__global__ void __launch_bounds__(block_size, 4)
    scan_tiles(const unsigned* __restrict__ in, unsigned* out, size_t n, Slot* slots,
               unsigned long long* tiles_taken) {
  __shared__ unsigned earlier_tiles;
  const int tile = take_ticket(tiles_taken);
  Vectors vectors;
  load_tile(vectors, in, tile, n);
  const Sums sums = sum_tile(vectors);
  if (threadIdx.x == 0) {
    earlier_tiles = tile > 0 ? wait_for(slots[tile - 1]) : 0;
    publish(slots[tile], earlier_tiles + sums.tile);
  }
  __syncthreads();
  scan_and_store(vectors, earlier_tiles + sums.earlier_warps, out, tile, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  warpcamp::check(cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream));
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, out, n, slots, &slots[tiles].word);
}

// Give each block one tile, and let it look back for its places. That needs no table and no kernel
// to scan one, and tiles that are written together lie side by side in each run.
#include "count_digits.cuh"
#include "look_back.cuh"

using BlockTile = Tile<radix / warp_size, 16>;

// `statuses` are those of this pass.
__global__ void __launch_bounds__(BlockTile::threads, 4)
    sweep(Pass pass, Status* statuses, Counters* counters) {
  __shared__ BlockTile::Shared shared;
  __shared__ int ticket;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0)
    ticket = static_cast<int>(atomicAdd(&counters->tiles_taken[pass.number], 1));
  __syncthreads();
  const int own = ticket;

  BlockTile tile(shared, pass, own * BlockTile::size);
  // The first tile's keys start where the smaller digits' end, so it has no need to look back.
  unsigned destination = 0;
  if (own == 0) destination = sum_of_smaller_digits(counters->totals[pass.number][threadIdx.x]);
  const unsigned count = tile.count();
  publish(statuses[own], own == 0 ? is_place | (destination + count) : count + 1);
  tile.sort<ByMatch>();  // meanwhile, the tiles before this one publish theirs

  if (own > 0) {
    destination = look_back(statuses, own);
    publish(statuses[own], is_place | (destination + count));
  }
  tile.store(destination);
}

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const int tiles = (n + BlockTile::size - 1) / BlockTile::size;
  unsigned* spare = gpu.scratch<unsigned>(n);
  const auto [statuses, counters] = empty_ledger(tiles, gpu);

  for (Pass pass{in, spare, static_cast<unsigned>(n), 0}; pass.number < passes; ++pass.number) {
    count_digits(pass, counters, gpu);
    sweep<<<tiles, BlockTile::threads, 0, gpu.stream>>>(pass, statuses + pass.number * tiles,
                                                        counters);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}

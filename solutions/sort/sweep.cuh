// A pass's kernel for tiles of any size. Its launch gives the size of its shared memory, since a
// variable that the kernel declares can have only 48 KB.
#pragma once

#include "look_back.cuh"

using LargeTile = Tile<16, 32>;
constexpr int sweeps_per_sm = 2;

template <class SweepTile, class Ranking>
__global__ void __launch_bounds__(SweepTile::threads, sweeps_per_sm)
    sweep(Pass pass, Status* statuses, Counters* counters) {
  extern __shared__ unsigned shared[];
  __shared__ int ticket;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0)
    ticket = static_cast<int>(atomicAdd(&counters->tiles_taken[pass.number], 1));
  __syncthreads();
  const int own = ticket;

  SweepTile tile(*reinterpret_cast<typename SweepTile::Shared*>(shared), pass,
                 own * SweepTile::size);
  // The first tile's keys start where the smaller digits' end, so it has no need to look back.
  unsigned destination = 0;
  if (own == 0)
    destination = sum_of_smaller_digits(counters->totals[pass.number][threadIdx.x % radix]);
  const unsigned count = tile.count();
  if (owns_digit()) publish(statuses[own], own == 0 ? is_place | (destination + count) : count + 1);
  tile.template sort<Ranking>();  // meanwhile, the tiles before this one publish theirs

  if (owns_digit() && own > 0) {
    destination = look_back(statuses, own);
    publish(statuses[own], is_place | (destination + count));
  }
  tile.store(destination);
}

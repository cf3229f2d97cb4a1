// Keys that fit in one tile are sorted by one block. They stay in its shared memory from pass to
// pass, and no block has to tell another anything.
#pragma once

#include <warpcamp/error.hpp>

#include "ballots.cuh"
#include "tile.cuh"

template <class OnlyTile>
__global__ void __launch_bounds__(OnlyTile::threads)
    sort_one_tile(const unsigned* in, unsigned* out, unsigned n) {
  extern __shared__ unsigned words[];
  auto& shared = *reinterpret_cast<typename OnlyTile::Shared*>(words);
  for (int number = 0; number < passes; ++number) {
    OnlyTile tile(shared, {number == 0 ? in : shared.sorted, nullptr, n, number}, 0);
    tile.count();
    tile.template sort<ByBallots>();
    __syncthreads();
  }
  for (unsigned i = threadIdx.x; i < n; i += OnlyTile::threads) out[i] = shared.sorted[i];
}

template <class OnlyTile>
void sort_in_one_block(const unsigned* in, unsigned* out, size_t n, cudaStream_t stream) {
  constexpr int shared_bytes = sizeof(typename OnlyTile::Shared);
  warpcamp::check(cudaFuncSetAttribute(sort_one_tile<OnlyTile>,
                                       cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  sort_one_tile<OnlyTile><<<1, OnlyTile::threads, shared_bytes, stream>>>(in, out, n);
}

constexpr int one_block_warps = 16;
constexpr int most_in_one_block = Tile<one_block_warps, 16>::size;

// Padding costs as much as keys do, so this takes the least tile that holds them.
inline void sort_few(const unsigned* in, unsigned* out, size_t n, cudaStream_t stream) {
  const size_t rows = 1 + (n - 1) / (one_block_warps * warp_size);
  const auto sort = rows <= 2    ? sort_in_one_block<Tile<one_block_warps, 2>>
                    : rows <= 5  ? sort_in_one_block<Tile<one_block_warps, 5>>
                    : rows <= 10 ? sort_in_one_block<Tile<one_block_warps, 10>>
                                 : sort_in_one_block<Tile<one_block_warps, 16>>;
  sort(in, out, n, stream);
}

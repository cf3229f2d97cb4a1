// Sort each tile in shared memory before writing it. Keys with the same digit then leave side by
// side, and a warp's store touches a few sectors, not 32.
#include "sort.hpp"
#include "tile.cuh"

// Each block owns a span of consecutive tiles, as in the solution.
using SpanTile = Tile<radix / warp_size, 16>;
constexpr int spans_per_sm = 4;

// table[block][d] becomes the number of that block's keys with digit d.
__global__ void count_digits(Pass pass, unsigned span, unsigned* table) {
  __shared__ unsigned counts[radix];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const unsigned last = min((blockIdx.x + 1) * span, pass.n);
#pragma unroll 16
  for (unsigned i = blockIdx.x * span + threadIdx.x; i < last; i += radix) {
    atomicAdd(&counts[digit_of(__ldg(&pass.in[i]), pass.number)], 1);
  }
  __syncthreads();
  table[blockIdx.x * radix + threadIdx.x] = counts[threadIdx.x];
}

// One block turns the counts into starts[block][d], the place for the first of those keys.
__global__ void find_starts(const unsigned* __restrict__ table, unsigned* starts, int blocks) {
  unsigned total = 0;
  for (int block = 0; block < blocks; ++block) total += table[block * radix + threadIdx.x];
  unsigned start = sum_of_smaller_digits(total);
  for (int block = 0; block < blocks; ++block) {
    starts[block * radix + threadIdx.x] = start;
    start += table[block * radix + threadIdx.x];
  }
}

__global__ void __launch_bounds__(radix, spans_per_sm)
    move_keys(Pass pass, unsigned span, const unsigned* starts) {
  __shared__ SpanTile::Shared shared;
  unsigned destination = starts[blockIdx.x * radix + threadIdx.x];
  const unsigned last = min((blockIdx.x + 1) * span, pass.n);
  for (unsigned first = blockIdx.x * span; first < last; first += SpanTile::size) {
    SpanTile tile(shared, pass, first);
    const unsigned count = tile.count();
    tile.sort<ByMatch>();
    tile.store(destination);
    destination += count;
  }
}

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t most_blocks = gpu.sm_count * spans_per_sm;
  const unsigned span = ((n - 1) / (most_blocks * SpanTile::size) + 1) * SpanTile::size;
  const int blocks = (n + span - 1) / span;
  unsigned* table = gpu.scratch<unsigned>(blocks * radix);
  unsigned* starts = gpu.scratch<unsigned>(blocks * radix);
  unsigned* spare = gpu.scratch<unsigned>(n);

  for (Pass pass{in, spare, static_cast<unsigned>(n), 0}; pass.number < passes; ++pass.number) {
    count_digits<<<blocks, radix, 0, gpu.stream>>>(pass, span, table);
    find_starts<<<1, radix, 0, gpu.stream>>>(table, starts, blocks);
    move_keys<<<blocks, radix, 0, gpu.stream>>>(pass, span, starts);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}

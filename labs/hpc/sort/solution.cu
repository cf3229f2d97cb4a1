#include "sort.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int digit_bits = 8;
constexpr int radix = 1 << digit_bits;
constexpr int block_size = radix;  // thread d does the accounts for digit d
constexpr int warps = block_size / warp_size;
constexpr int rows = 8;  // of 32 keys, that a warp takes from each tile
constexpr int tile_size = rows * block_size;
constexpr int blocks_per_sm = 4;

// Each block owns `span` consecutive keys, and goes through them a tile at a time.
struct Pass {
  const unsigned* in;
  unsigned* out;
  unsigned n;
  unsigned span;
  int shift;

  __device__ unsigned digit(unsigned key) const { return (key >> shift) % radix; }
  __device__ unsigned first() const { return blockIdx.x * span; }
  __device__ unsigned last() const { return min(first() + span, n); }
};

// table[block][d] becomes the number of that block's keys with digit d.
__global__ void count_digits(Pass pass, unsigned* table) {
  __shared__ unsigned counts[radix];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = pass.first() + threadIdx.x; i < pass.last(); i += block_size) {
    atomicAdd(&counts[pass.digit(pass.in[i])], 1);
  }
  __syncthreads();
  table[blockIdx.x * radix + threadIdx.x] = counts[threadIdx.x];
}

// One block turns the counts into starts[block][d], the place for the first of those keys.
// All smaller digits come before it, and so do the earlier blocks' keys with the same digit.
__global__ void find_starts(const unsigned* __restrict__ table, unsigned* starts, int blocks) {
  __shared__ unsigned totals[radix];
  const int digit = threadIdx.x;
  unsigned total = 0;
  for (int block = 0; block < blocks; ++block) total += table[block * radix + digit];
  totals[digit] = total;
  __syncthreads();
  unsigned start = 0;
  for (int smaller = 0; smaller < digit; ++smaller) start += totals[smaller];
  for (int block = 0; block < blocks; ++block) {
    starts[block * radix + digit] = start;
    start += table[block * radix + digit];
  }
}

// Gives each lane the next free place for its digit, lower lanes first. All 32 must call this, and
// those without a key pass `radix` as their digit.
__device__ unsigned take_place(unsigned* next, unsigned digit) {
  const unsigned lanes_below = (1U << threadIdx.x % warp_size) - 1;
  const unsigned peers = __match_any_sync(all_lanes, digit);
  const int rank = __popc(peers & lanes_below);
  const unsigned place = digit < radix ? next[digit] + rank : 0;
  __syncwarp();  // all have read the counter
  if (digit < radix && rank == 0) next[digit] += __popc(peers);
  __syncwarp();  // the next row reads it
  return place;
}

__global__ void move_keys(Pass pass, const unsigned* starts) {
  __shared__ unsigned next[warps][radix];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  unsigned start = starts[blockIdx.x * radix + threadIdx.x];

  for (unsigned tile = pass.first(); tile < pass.last(); tile += tile_size) {
    for (auto& counts : next) counts[threadIdx.x] = 0;
    __syncthreads();

    // A warp's rows are consecutive, so keys come in the order of warp, then row, then lane.
    unsigned keys[rows];
    const unsigned first = tile + warp * rows * warp_size + lane;
    const auto has_key = [&](int row) { return first + row * warp_size < pass.n; };
    for (int row = 0; row < rows; ++row) {
      keys[row] = has_key(row) ? pass.in[first + row * warp_size] : 0;
    }
    for (int row = 0; row < rows; ++row) {
      if (has_key(row)) atomicAdd(&next[warp][pass.digit(keys[row])], 1);
    }
    __syncthreads();

    for (auto& counts : next) {
      const unsigned count = counts[threadIdx.x];
      counts[threadIdx.x] = start;
      start += count;
    }
    __syncthreads();

    for (int row = 0; row < rows; ++row) {
      const unsigned place = take_place(next[warp], has_key(row) ? pass.digit(keys[row]) : radix);
      if (has_key(row)) pass.out[place] = keys[row];
    }
    __syncthreads();  // the next tile clears the counters
  }
}

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t most_blocks = gpu.sm_count * blocks_per_sm;
  const unsigned span = ((n - 1) / (most_blocks * tile_size) + 1) * tile_size;
  const int blocks = (n + span - 1) / span;
  unsigned* table = gpu.scratch<unsigned>(blocks * radix);
  unsigned* starts = gpu.scratch<unsigned>(blocks * radix);
  unsigned* spare = gpu.scratch<unsigned>(n);

  // in -> spare -> out -> spare -> out
  Pass pass{in, spare, static_cast<unsigned>(n), span, 0};
  for (; pass.shift < 32; pass.shift += digit_bits) {
    count_digits<<<blocks, block_size, 0, gpu.stream>>>(pass, table);
    find_starts<<<1, block_size, 0, gpu.stream>>>(table, starts, blocks);
    move_keys<<<blocks, block_size, 0, gpu.stream>>>(pass, starts);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}

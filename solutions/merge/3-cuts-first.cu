// Where tiles come in several waves, each wave waits for its own searches. A kernel that finds all
// the cuts beforehand waits once, and finds each cut once, with only as many lanes as would idle.
#include "tile.cuh"
#include "wide_co_rank.cuh"

constexpr int few_tiles_per_sm = 12;   // about two waves, whose searches cost less than a launch
constexpr int searchers_per_sm = 256;  // enough to keep DRAM busy with scattered loads

__global__ void __launch_bounds__(block_size)
    search_and_merge(Run a, Run b, int* keys, int* values) {
  __shared__ int cuts[2];
  if (const int warp = threadIdx.x / 32; warp < 2) {
    const int cut = wide_co_rank(a, b, tile_start(a, b, blockIdx.x + warp), 32);
    if (threadIdx.x % 32 == 0) cuts[warp] = cut;
  }
  __syncthreads();
  merge_tile(a, b, cuts[0], cuts[1], keys, values);
}

__global__ void find_cuts(Run a, Run b, int* cuts, int tiles, int lanes) {
  const int tile = (blockIdx.x * block_size + threadIdx.x) / lanes;
  if (tile > tiles) return;
  const int cut = wide_co_rank(a, b, tile_start(a, b, tile), lanes);
  if (threadIdx.x % lanes == 0) cuts[tile] = cut;
}

__global__ void __launch_bounds__(block_size)
    merge_between_cuts(Run a, Run b, const int* cuts, int* keys, int* values) {
  merge_tile(a, b, cuts[blockIdx.x], cuts[blockIdx.x + 1], keys, values);
}

void lab::merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                const int* b_values, int b_size, int* keys, int* values, Gpu& gpu) {
  const Run a{a_keys, a_values, a_size};
  const Run b{b_keys, b_values, b_size};
  const int tiles = (a.size + b.size - 1) / tile_size + 1;
  if (tiles <= few_tiles_per_sm * gpu.sm_count) {
    return search_and_merge<<<tiles, block_size, 0, gpu.stream>>>(a, b, keys, values);
  }
  int lanes = 32;
  while (lanes > 1 && lanes * tiles > searchers_per_sm * gpu.sm_count) lanes /= 2;
  int* cuts = gpu.scratch<int>(tiles + 1);
  const int blocks = ((tiles + 1) * lanes - 1) / block_size + 1;
  find_cuts<<<blocks, block_size, 0, gpu.stream>>>(a, b, cuts, tiles, lanes);
  merge_between_cuts<<<tiles, block_size, 0, gpu.stream>>>(a, b, cuts, keys, values);
}

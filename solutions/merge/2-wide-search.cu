// Give each of a block's two searches to a whole warp. It tests 32 places at once, and so makes a
// fifth of the trips to memory for which the rest of the block waits.
#include "tile.cuh"
#include "wide_co_rank.cuh"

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

void lab::merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                const int* b_values, int b_size, int* keys, int* values, Gpu& gpu) {
  const Run a{a_keys, a_values, a_size};
  const Run b{b_keys, b_values, b_size};
  const int tiles = (a.size + b.size - 1) / tile_size + 1;
  search_and_merge<<<tiles, block_size, 0, gpu.stream>>>(a, b, keys, values);
}

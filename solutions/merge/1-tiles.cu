// Cut twice. Two searches in global memory give a block its stretches of a and b, which it loads
// side by side. Its threads then search and merge in shared memory.
#include "tile.cuh"

__global__ void __launch_bounds__(block_size)
    search_and_merge(Run a, Run b, int* keys, int* values) {
  __shared__ int cuts[2];
  if (threadIdx.x < 2)
    cuts[threadIdx.x] = co_rank(a, b, tile_start(a, b, blockIdx.x + threadIdx.x));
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

// A block merges one tile of the output, once it knows where the tile begins and ends in a.
#pragma once

#include "co_rank.cuh"

constexpr int block_size = 256;
constexpr int items = 11;  // for each thread; odd, so that the lanes start in different banks
constexpr int tile_size = block_size * items;

// Where a tile begins in the output. The one after the last begins at the output's end.
inline __device__ int tile_start(Run a, Run b, int tile) {
  return min(tile * tile_size, a.size + b.size);
}

// a's stretch of a tile, and straight after it b's.
struct Tile {
  int keys[tile_size];
  int values[tile_size];
  unsigned short sources[tile_size];  // for each output, its place in those two
};

inline __device__ Run stretch(Run run, int begin, int end) {
  return {run.keys + begin, run.values + begin, end - begin};
}

inline __device__ void load_tile(Tile& tile, Run a, Run b) {
  int keys[items];
  int values[items];
  // A short tile repeats its last pair. With no branch, all the loads are on their way at once.
  for (int item = 0; item < items; ++item) {
    const int i = min(item * block_size + static_cast<int>(threadIdx.x), a.size + b.size - 1);
    keys[item] = *(i < a.size ? a.keys + i : b.keys + (i - a.size));
    values[item] = *(i < a.size ? a.values + i : b.values + (i - a.size));
  }
  for (int item = 0; item < items; ++item) {
    tile.keys[item * block_size + threadIdx.x] = keys[item];
    tile.values[item * block_size + threadIdx.x] = values[item];
  }
}

// Each thread merges `items` neighbouring outputs, but only notes where they come from.
inline __device__ void find_sources(Tile& tile, int a_size, int size) {
  const int first = threadIdx.x * items;
  if (first >= size) return;
  const Run whole{tile.keys, tile.values, size};
  int i = co_rank(stretch(whole, 0, a_size), stretch(whole, a_size, size), first);
  int j = a_size + first - i;
  const auto key_at = [&](int place) { return tile.keys[min(place, size - 1)]; };
  int a_key = key_at(i);
  int b_key = key_at(j);
  for (int item = 0; item < items; ++item) {
    const bool takes_a = j >= size || (i < a_size && a_key <= b_key);
    const int source = takes_a ? i++ : j++;
    tile.sources[first + item] = source;
    const int next_key = key_at(source + 1);  // The other run's key stays in its register.
    a_key = takes_a ? next_key : a_key;
    b_key = takes_a ? b_key : next_key;
  }
}

// `a_begin` and `a_end` are the co-ranks of this block's tile and of the next.
inline __device__ void merge_tile(Run a, Run b, int a_begin, int a_end, int* keys, int* values) {
  __shared__ Tile tile;
  const int begin = tile_start(a, b, blockIdx.x);
  const int end = tile_start(a, b, blockIdx.x + 1);
  load_tile(tile, stretch(a, a_begin, a_end), stretch(b, begin - a_begin, end - a_end));
  __syncthreads();
  find_sources(tile, a_end - a_begin, end - begin);
  __syncthreads();
  for (int item = 0; item < items; ++item) {
    const int place = item * block_size + threadIdx.x;
    if (place < end - begin) {
      const int source = tile.sources[place];
      keys[begin + place] = tile.keys[source];
      values[begin + place] = tile.values[source];
    }
  }
}

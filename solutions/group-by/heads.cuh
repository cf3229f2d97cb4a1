// Tiles of rows, and what finds the heads among them: the rows that begin a group.
#pragma once

#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_load.cuh>

#include "../scan/look_back.cuh"
#include "group-by.hpp"

constexpr int block_size = 256;
constexpr int items = 16;  // for each thread
constexpr int tile_size = block_size * items;

// Each slot of the look-back has a cache line to itself.
struct alignas(128) Slot {
  unsigned long long word;
};

struct Differ {
  __device__ bool operator()(int a, int b) const { return a != b; }
};

template <class T>
using Load = cub::BlockLoad<T, block_size, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Heads = cub::BlockDiscontinuity<int, block_size>;

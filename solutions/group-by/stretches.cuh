// The sums of groups as a scan, and the finishing of those that cross a tile's edge.
#pragma once

#include <cub/block/block_scan.cuh>

#include "heads.cuh"

// Consecutive rows: how many groups begin among them, and the tally since the last that does.
struct Stretch {
  unsigned heads;
  float sum;
  int count;
};

struct Join {
  __device__ Stretch operator()(Stretch a, Stretch b) const {
    if (b.heads > 0) return {a.heads + b.heads, b.sum, b.count};
    return {a.heads, a.sum + b.sum, a.count + b.count};
  }
};

using Scan = cub::BlockScan<Stretch, block_size, cub::BLOCK_SCAN_WARP_SCANS>;

// What a tile cannot finish by itself.
struct Edges {
  Stretch lead;  // its rows before its first head
  Stretch whole;
  unsigned earlier_groups;
};

// A thread finishes the last group that begins in its tile, with the leads of the tiles after it.
__global__ void finish_groups(const Edges* edges, float* means, size_t* groups, int tiles) {
  const int tile = blockIdx.x * block_size + threadIdx.x;
  if (tile >= tiles) return;
  Stretch last = edges[tile].whole;
  const unsigned groups_so_far = edges[tile].earlier_groups + last.heads;
  if (tile == tiles - 1) *groups = groups_so_far;
  if (last.heads == 0) return;
  for (int next = tile + 1; next < tiles; ++next) {
    last = Join{}(last, edges[next].lead);
    if (edges[next].whole.heads > 0) break;
  }
  means[groups_so_far - 1] = last.sum / last.count;
}

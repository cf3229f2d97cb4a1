// The block of the kernels for sm_90a, and how its producer fetches a tile.
#pragma once

#include <warpcamp/steps/tma.cuh>
#include <warpcamp/steps/wgmma.cuh>

#include "../tensor-cores/queue.cuh"
#include "panels.cuh"
#include "steps/attention_jobs.cuh"

constexpr int tile = 128;  // queries for a block, and keys for a step
constexpr int stages = 2;
constexpr int consumer_warps = tile / 16;

// Two warpgroups of consumers, and one whose first thread is the producer. It leaves them most of
// its registers.
constexpr int block_size = consumer_warps * warp_size + warpgroup_size;
constexpr int producer_thread = consumer_warps * warp_size;
constexpr int producer_registers = 40;
constexpr int consumer_registers = 232;

using Tile = Panels<tile>;

/// Starts to load one of a head's tiles into a ring, as soon as there is room.
template <int depth>
__device__ void fetch(Tile (&ring)[depth], Queue<depth>& queue, unsigned step,
                      const CUtensorMap& map, int head, int index) {
  queue.wait_for_room(step);
  Barrier& full = queue.expect(step, sizeof(Tile));
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    load_panel(ring[step % depth][panel], map, {index * tile, panel * panel_cols, head}, full);
  }
}

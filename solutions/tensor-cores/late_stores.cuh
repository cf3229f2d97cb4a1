// A kernel that stores each tile of c during the first steps of the next.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>

#include "ring.cuh"
#include "schedule.cuh"

/// A warp's part of the last tile, rounded to half, which waits in registers to be stored.
template <int cols>
class Backlog {
 public:
  __device__ bool empty() const { return panels_ == 0; }

  __device__ void fill(const Sums<cols>& sums, Corner to) {
#pragma unroll
    for (int i = 0; i < fragments; ++i) values_[i] = to_halves(sums, 16 * i);
    panels_ = cols / panel_cols;
    to_ = to;
  }

  __device__ void send_panel(Outbox& outbox, const CUtensorMap& map) {
    outbox.send(values_, turn_++, map, to_);
    --panels_;
    to_.col += panel_cols;
    // Registers cannot be indexed by a variable, so the rest move up.
#pragma unroll
    for (int i = Outbox::fragments; i < fragments; ++i) values_[i - Outbox::fragments] = values_[i];
  }

 private:
  static constexpr int fragments = cols / 16;
  Fragment values_[fragments] = {};
  int panels_ = 0;
  int turn_ = 0;
  Corner to_ = {};
};

template <class Tiling>
struct LateShared {
  Ring<Tiling> ring;
  Outbox outboxes[Tiling::consumer_warps];
};

template <class Tiling>
__device__ void consume(Ring<Tiling>& ring, Outbox& outbox, const Maps& maps,
                        Schedule<Tiling> schedule, int warp) {
  Sums<Tiling::cols> sums = {};
  pin(sums);
  Backlog<Tiling::cols> backlog;
  unsigned step = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    int i = 0;
    for (; i < schedule.steps && !backlog.empty(); ++i) {
      ring.multiply(step++, sums, i == 0, warp);
      backlog.send_panel(outbox, maps.c);
    }
    for (; i < schedule.steps; ++i) ring.multiply(step++, sums, i == 0, warp);
    while (!backlog.empty()) backlog.send_panel(outbox, maps.c);  // if k is very short
    ring.finish(step - 1, sums);
    backlog.fill(sums, {corner.row + warp * Outbox::rows, corner.col});
  }
  while (!backlog.empty()) backlog.send_panel(outbox, maps.c);
  wait_for_stores<0>();
}

// The producer has a whole warpgroup, so that it can leave its registers to the consumers.
template <class Tiling>
__global__ void __launch_bounds__(Tiling::consumers + warpgroup_size, 1)
    late_kernel(const __grid_constant__ Maps maps, Schedule<Tiling> schedule) {
  constexpr bool lacks_registers = Tiling::rows > 64 && Tiling::cols > 128;
  auto& shared = dynamic_shared<LateShared<Tiling>>();
  shared.ring.init(maps);
  const int warp = warp_index();
  if (warp < Tiling::consumer_warps) {
    if constexpr (lacks_registers) grow_registers<232>();
    if (threadIdx.x == 0) prefetch_map(maps.c);
    consume(shared.ring, shared.outboxes[warp], maps, schedule, warp);
  } else {
    if constexpr (lacks_registers) shrink_registers<40>();
    if (threadIdx.x == Tiling::consumers) produce(shared.ring, maps, schedule);
  }
}

template <class Tiling>
void multiply_storing_late(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c,
                           Gpu& gpu) {
  constexpr int bytes = sizeof(LateShared<Tiling>);
  const Schedule<Tiling> schedule(c.rows, c.cols, a.cols);
  warpcamp::check(cudaFuncSetAttribute(late_kernel<Tiling>,
                                       cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  late_kernel<<<schedule.blocks(gpu.sm_count), Tiling::consumers + warpgroup_size, bytes,
                gpu.stream>>>(make_maps<Tiling>(a, b, c), schedule);
}

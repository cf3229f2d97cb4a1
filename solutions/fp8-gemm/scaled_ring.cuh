// A ring whose stages hold a group's scales as well as its panels.
#pragma once

#include <warpcamp/steps/float_copies.cuh>

#include "../tensor-cores/queue.cuh"
#include "../tensor-cores/tiling.cuh"
#include "fp8-gemm.hpp"
#include "promotion.cuh"

/// In global memory.
struct Scales {
  const float* a;
  const float* b;
  int m;
  int n;
  int groups;
};

/// In shared memory. One thread fetches the panels, and one warp the scales.
template <class Tiling>
class ScaledRing {
 public:
  /// The whole block calls this.
  __device__ void init(const Maps& maps) {
    if (threadIdx.x == Tiling::consumers) {
      prefetch_map(maps.a);
      prefetch_map(maps.b);
    }
    if (threadIdx.x == 0) queue_.init(Tiling::consumers, 1 + warp_size);
    clear_spare_rows(a_, maps.a_rows);
    __syncthreads();
  }

  __device__ void fetch(unsigned step, const Maps& maps, Corner tile, int depth) {
    queue_.wait_for_room(step);
    Barrier& full = queue_.expect(step, (maps.a_rows + Tiling::cols) * lab::group_span);
    load_panel(a_[step % stages], maps.a, {tile.row, depth}, full);
    load_panel(b_[step % stages], maps.b, {tile.col, depth}, full);
  }

  /// A lane brings the scales of four rows of a, and perhaps that of 128 rows of b.
  __device__ void fetch_scales(unsigned step, const Scales& from, Corner tile, int group) {
    const int lane = threadIdx.x % warp_size;
    const int row = tile.row + 4 * lane;
    const int block = tile.col / lab::group_span + lane;
    queue_.wait_for_room(step);
    if (4 * lane < Tiling::rows) {
      start_copy<4>(&a_scales_[step % stages][4 * lane], from.a + group * from.m + row,
                    row < from.m);
    }
    if (lane < blocks) {
      start_copy<1>(&b_scales_[step % stages][lane], from.b + block * from.groups + group,
                    block * lab::group_span < from.n);
    }
    queue_.full(step).arrive_after_copies();
  }

  __device__ void wait_for_data(unsigned step) { queue_.wait_for_data(step); }

  template <int cols>
  __device__ void start(unsigned step, Sums<cols>& partial, int warp, int first_col = 0) const {
    start_group(partial, Descriptor(a_[step % stages]), Descriptor(b_[step % stages]), warp,
                first_col);
  }

  __device__ RowScales scales(unsigned step, int warp, int first_col = 0) const {
    const float* of_a = &a_scales_[step % stages][warp * Outbox::rows + Sums<8>::row_of(0)];
    const float of_b = b_scales_[step % stages][first_col / lab::group_span];
    return {of_a[0] * of_b, of_a[8] * of_b};
  }

  /// Each consumer thread calls this, when it has read its scales and its products have ended.
  __device__ void release(unsigned step) { queue_.release_by_thread(step); }

 private:
  static constexpr int stages = Tiling::stages;
  static constexpr int blocks = tiles_in(Tiling::cols, lab::group_span);
  static_assert(Tiling::rows <= 4 * warp_size);

  Panel<Tiling::rows> a_[stages];
  Panel<Tiling::cols> b_[stages];
  float a_scales_[stages][Tiling::rows];
  float b_scales_[stages][blocks];
  Queue<stages> queue_;
};

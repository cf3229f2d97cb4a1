// A ring of buffers that one thread fills and warpgroups multiply from.
#pragma once

#include <warpcamp/steps/wgmma.cuh>

#include "queue.cuh"
#include "tiling.cuh"

/// As shared_as(), for kernels that have no __shared__ variable, so that this comes first.
template <class Shared>
__device__ Shared& dynamic_shared() {
  extern __shared__ Panel<8> only_panels[];
  return *reinterpret_cast<Shared*>(only_panels);
}

/// In shared memory. Each side counts its steps from 0, through all of the block's tiles.
template <class Tiling>
class Ring {
 public:
  /// The whole block calls this.
  __device__ void init(const Maps& maps) {
    if (threadIdx.x == Tiling::consumers) {
      prefetch_map(maps.a);
      prefetch_map(maps.b);
    }
    if (threadIdx.x == 0) queue_.init(Tiling::consumer_warps);
    if (maps.a_rows < Tiling::rows) clear_unused_rows(maps.a_rows);
    __syncthreads();
  }

  /// Starts to load the panels for a tile of c that begin at column `depth` of a and b.
  __device__ void fetch(unsigned step, const Maps& maps, Corner tile, int depth) {
    Stage& stage = stages_[step % Tiling::stages];
    queue_.wait_for_room(step);
    Barrier& full = queue_.expect(step, (maps.a_rows + Tiling::cols) * sizeof(stage.a.values[0]));
    load_panel(stage.a, maps.a, {tile.row, depth}, full);
    load_panel(stage.b, maps.b, {tile.col, depth}, full);
  }

  /// Starts a step's products, and gives back the buffer of the step before once that has ended.
  __device__ void multiply(unsigned step, Sums<Tiling::cols>& sums, bool is_first, int warp) {
    const Descriptor a(stages_[step % Tiling::stages].a);
    const Descriptor b(stages_[step % Tiling::stages].b);
    queue_.wait_for_data(step);
    begin_products();
#pragma unroll
    for (int depth = 0; depth < panel_cols; depth += wgmma_depth) {
      start_product(sums, a.at(warp / 4 * warpgroup_rows, depth), b.at(0, depth),
                    !is_first || depth > 0);
    }
    commit_products();
    wait_for_products<1>();
    if (!is_first) queue_.release(step - 1);
  }

  /// Waits for a tile's last step, after which its sums can be read.
  __device__ void finish(unsigned last_step, Sums<Tiling::cols>& sums) {
    wait_for_products<0>();
    pin(sums);
    queue_.release(last_step);
  }

 private:
  struct Stage {
    Panel<Tiling::rows> a;
    Panel<Tiling::cols> b;
  };

  __device__ void clear_unused_rows(int first) {
    constexpr int row_chunks = panel_cols / chunk_cols;
    for (int i = first * row_chunks + threadIdx.x; i < Tiling::rows * row_chunks; i += blockDim.x) {
      for (Stage& stage : stages_) reinterpret_cast<uint4*>(&stage.a)[i] = {};
    }
    publish_to_tma();
  }

  Stage stages_[Tiling::stages];
  Queue<Tiling::stages> queue_;
};

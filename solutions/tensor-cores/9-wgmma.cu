// Take the threads out of the reading too. wgmma multiplies the tiles where they lie in shared
// memory. Each of two warpgroups owns 64 x 256 sums.
// needs: sm_90a
#include <warpcamp/error.hpp>
#include <warpcamp/steps/tma.cuh>
#include <warpcamp/steps/wgmma.cuh>
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

constexpr int tile_rows = 128;
constexpr int tile_cols = 256;
constexpr int warps = tile_rows / 16;
constexpr int block_size = warps * warp_size;
constexpr int stages = 4;

struct Stage {
  Panel<tile_rows> a;
  Panel<tile_cols> b;
};

struct Shared {
  Stage ring[stages];
  Barrier full[stages];
};

struct Maps {
  CUtensorMap a, b;
};

__global__ void __launch_bounds__(block_size)
    multiply_kernel(const __grid_constant__ Maps maps, Matrix<__half> c, int steps) {
  auto& shared = shared_as<Shared>();
  const int first_row = blockIdx.y * tile_rows;
  const int first_col = blockIdx.x * tile_cols;
  const int warp = warp_index();

  const auto fetch = [&](int step) {
    if (threadIdx.x != 0 || step >= steps) return;
    Stage& stage = shared.ring[step % stages];
    Barrier& full = shared.full[step % stages];
    full.arrive_expecting(sizeof(Stage));
    load_panel(stage.a, maps.a, {first_row, step * panel_cols}, full);
    load_panel(stage.b, maps.b, {first_col, step * panel_cols}, full);
  };
  if (threadIdx.x == 0) {
    for (Barrier& full : shared.full) full.init(1);
    publish_to_tma();
  }
  __syncthreads();
  for (int step = 0; step < stages; ++step) fetch(step);

  Sums<tile_cols> sums = {};
  pin(sums);
  for (int step = 0; step < steps; ++step) {
    shared.full[step % stages].wait(step / stages);
    const Descriptor a(shared.ring[step % stages].a);
    const Descriptor b(shared.ring[step % stages].b);
    begin_products();
#pragma unroll
    for (int depth = 0; depth < panel_cols; depth += wgmma_depth) {
      start_product(sums, a.at(warp / 4 * warpgroup_rows, depth), b.at(0, depth), true);
    }
    commit_products();
    wait_for_products<0>();
    __syncthreads();
    fetch(step + stages);
  }
  pin(sums);

  store_sums(sums, c, first_row + 16 * warp, first_col);
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  const Maps maps{make_map(a, tile_rows), make_map(b, tile_cols)};
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  const dim3 blocks(tiles_in(c.cols, tile_cols), tiles_in(c.rows, tile_rows));
  multiply_kernel<<<blocks, block_size, sizeof(Shared), gpu.stream>>>(maps, c,
                                                                      tiles_in(a.cols, panel_cols));
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

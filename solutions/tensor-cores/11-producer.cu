// Never let the tensor cores run dry. A warp of its own fetches the tiles, so the two warpgroups
// wait for nothing but data, and start each step before the last has ended.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "ring.cuh"
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"

using Large = Tiling<128, 256, 4>;
constexpr int block_size = Large::consumers + warp_size;

struct Shared {
  Ring<Large> ring;
  Outbox outboxes[Large::consumer_warps];
};

__global__ void __launch_bounds__(block_size)
    multiply_kernel(const __grid_constant__ Maps maps, int steps) {
  auto& shared = dynamic_shared<Shared>();
  shared.ring.init(maps);
  const int first_row = blockIdx.y * Large::rows;
  const int first_col = blockIdx.x * Large::cols;
  const int warp = warp_index();
  if (warp < Large::consumer_warps) {
    Sums<Large::cols> sums = {};
    pin(sums);
    for (int step = 0; step < steps; ++step) shared.ring.multiply(step, sums, step == 0, warp);
    shared.ring.finish(steps - 1, sums);
    shared.outboxes[warp].send(sums, maps.c, {first_row + warp * Outbox::rows, first_col});
    wait_for_stores<0>();
  } else if (threadIdx.x == Large::consumers) {
    for (int step = 0; step < steps; ++step) {
      shared.ring.fetch(step, maps, {first_row, first_col}, step * panel_cols);
    }
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  const dim3 blocks(tiles_in(c.cols, Large::cols), tiles_in(c.rows, Large::rows));
  multiply_kernel<<<blocks, block_size, sizeof(Shared), gpu.stream>>>(make_maps<Large>(a, b, c),
                                                                      tiles_in(a.cols, panel_cols));
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

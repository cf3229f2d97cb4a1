// Let a block stay for many tiles of c. The producer fetches the next tile's first steps while the
// consumers store this one, so the ring is never empty again.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "ring.cuh"
#include "schedule.cuh"
#include "steps/aligned_rows.cuh"
#include "tensor-cores.hpp"

using Large = Tiling<128, 256, 4>;
constexpr int block_size = Large::consumers + warp_size;

struct Shared {
  Ring<Large> ring;
  Outbox outboxes[Large::consumer_warps];
};

__device__ void consume(Shared& shared, const Maps& maps, Schedule<Large> schedule, int warp) {
  Sums<Large::cols> sums = {};
  pin(sums);
  unsigned step = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    for (int i = 0; i < schedule.steps; ++i) shared.ring.multiply(step++, sums, i == 0, warp);
    shared.ring.finish(step - 1, sums);
    shared.outboxes[warp].send(sums, maps.c, {corner.row + warp * Outbox::rows, corner.col});
  }
  wait_for_stores<0>();
}

__global__ void __launch_bounds__(block_size)
    multiply_kernel(const __grid_constant__ Maps maps, Schedule<Large> schedule) {
  auto& shared = dynamic_shared<Shared>();
  shared.ring.init(maps);
  const int warp = warp_index();
  if (warp < Large::consumer_warps) {
    consume(shared, maps, schedule, warp);
  } else if (threadIdx.x == Large::consumers) {
    produce(shared.ring, maps, schedule);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  const Schedule<Large> schedule(c.rows, c.cols, a.cols);
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  multiply_kernel<<<schedule.blocks(gpu.sm_count), block_size, sizeof(Shared), gpu.stream>>>(
      make_maps<Large>(a, b, c), schedule);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

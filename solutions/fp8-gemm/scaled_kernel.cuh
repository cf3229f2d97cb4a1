// The persistent kernel around a ScaledRing. A `Method` says how a warp multiplies a tile.
#pragma once

#include <warpcamp/error.hpp>

#include "../tensor-cores/schedule.cuh"
#include "scaled_ring.cuh"

template <class Tiling>
struct Shared {
  ScaledRing<Tiling> ring;
  Outbox outboxes[Tiling::consumer_warps];
};

template <class Tiling>
__device__ void produce_scales(ScaledRing<Tiling>& ring, const Scales& scales,
                               Schedule<Tiling> schedule) {
  unsigned step = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    for (int i = 0; i < schedule.steps; ++i) ring.fetch_scales(step++, scales, corner, i);
  }
}

template <class Method, class Tiling>
__device__ void consume(Shared<Tiling>& shared, const Maps& maps, Schedule<Tiling> schedule,
                        int warp) {
  Method method{shared.ring, warp};
  unsigned step = 0;
  int turn = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    Sums<Tiling::cols> sums = {};
    method.add_steps(sums, step, step + schedule.steps);
    step += schedule.steps;
    send_as_bf16(sums, shared.outboxes[warp], turn, maps.c,
                 {corner.row + warp * Outbox::rows, corner.col});
  }
  wait_for_stores<0>();
}

// The producers are a whole warpgroup, so that they can leave their registers to two of consumers.
template <class Method, class Tiling>
__global__ void __launch_bounds__(Tiling::consumers + warpgroup_size, 1)
    multiply_kernel(const __grid_constant__ Maps maps, Scales scales, Schedule<Tiling> schedule) {
  constexpr bool moves_registers = Tiling::consumers > warpgroup_size;
  auto& shared = shared_as<Shared<Tiling>>();
  shared.ring.init(maps);
  const int warp = warp_index();
  if (warp < Tiling::consumer_warps) {
    if constexpr (moves_registers) grow_registers<232>();
    if (threadIdx.x == 0) prefetch_map(maps.c);
    consume<Method>(shared, maps, schedule, warp);
  } else {
    if constexpr (moves_registers) shrink_registers<40>();
    if (threadIdx.x == Tiling::consumers) produce(shared.ring, maps, schedule);
    if (warp == Tiling::consumer_warps + 1) produce_scales(shared.ring, scales, schedule);
  }
}

template <template <class> class Method, class Tiling>
void multiply(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
              const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  const auto kernel = multiply_kernel<Method<Tiling>, Tiling>;
  constexpr int bytes = sizeof(Shared<Tiling>);
  const Maps maps = make_maps<Tiling>(as_halves(a, m, k), as_halves(b, n, k), as_halves(c, m, n));
  const Schedule<Tiling> schedule(m, n, k / 2);
  warpcamp::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  kernel<<<schedule.blocks(gpu.sm_count), Tiling::consumers + warpgroup_size, bytes, gpu.stream>>>(
      maps, {a_scales, b_scales, m, n, schedule.steps}, schedule);
}

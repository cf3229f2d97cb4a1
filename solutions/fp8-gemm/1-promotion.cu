// Move to the persistent kernel of tensor-cores, as only wgmma multiplies e4m3 at Hopper's full
// rate. Its sums have 14 bits, so each step starts from zero, and is then scaled and added in
// float.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "../tensor-cores/queue.cuh"
#include "../tensor-cores/schedule.cuh"
#include "fp8-gemm.hpp"
#include "promotion.cuh"

using Square = Tiling<128, 128, 5>;
constexpr int block_size = Square::consumers + warp_size;

struct Ring {
  Panel<Square::rows> a[Square::stages];
  Panel<Square::cols> b[Square::stages];
  Queue<Square::stages> queue;

  __device__ void fetch(unsigned step, const Maps& maps, Corner tile, int depth) {
    queue.wait_for_room(step);
    Barrier& full = queue.expect(step, (maps.a_rows + Square::cols) * lab::group_span);
    load_panel(a[step % Square::stages], maps.a, {tile.row, depth}, full);
    load_panel(b[step % Square::stages], maps.b, {tile.col, depth}, full);
  }
};

struct Shared {
  Ring ring;
  Outbox outboxes[Square::consumer_warps];
};

__device__ void consume(Shared& shared, const Maps& maps, Schedule<Square> schedule,
                        const float* a_scales, const float* b_scales, int m, int warp) {
  Ring& ring = shared.ring;
  Sums<Square::cols> partial = {};
  unsigned step = 0;
  int turn = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    const int first_row = corner.row + warp * Outbox::rows;
    // Rows past the end are never stored, so any scale will do for them.
    const int upper = min(first_row + partial.row_of(0), m - 1);
    const int lower = min(first_row + partial.row_of(2), m - 1);
    Sums<Square::cols> sums = {};
    for (int group = 0; group < schedule.steps; ++group, ++step) {
      const float b_scale = b_scales[corner.col / lab::group_span * schedule.steps + group];
      const RowScales scales = {a_scales[group * m + upper] * b_scale,
                                a_scales[group * m + lower] * b_scale};
      const unsigned stage = step % Square::stages;
      ring.queue.wait_for_data(step);
      start_group(partial, Descriptor(ring.a[stage]), Descriptor(ring.b[stage]), warp);
      wait_for_products<0>();
      pin(partial);
      ring.queue.release(step);
      promote(sums, partial, scales);
    }
    send_as_bf16(sums, shared.outboxes[warp], turn, maps.c, {first_row, corner.col});
  }
  wait_for_stores<0>();
}

__global__ void __launch_bounds__(block_size)
    multiply_kernel(const __grid_constant__ Maps maps, Schedule<Square> schedule,
                    const float* a_scales, const float* b_scales, int m) {
  auto& shared = shared_as<Shared>();
  if (threadIdx.x == 0) shared.ring.queue.init(Square::consumer_warps);
  clear_spare_rows(shared.ring.a, maps.a_rows);
  __syncthreads();
  const int warp = warp_index();
  if (warp < Square::consumer_warps) {
    consume(shared, maps, schedule, a_scales, b_scales, m, warp);
  } else if (threadIdx.x == Square::consumers) {
    produce(shared.ring, maps, schedule);
  }
}

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  const Maps maps = make_maps<Square>(as_halves(a, m, k), as_halves(b, n, k), as_halves(c, m, n));
  const Schedule<Square> schedule(m, n, k / 2);
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  multiply_kernel<<<schedule.blocks(gpu.sm_count), block_size, sizeof(Shared), gpu.stream>>>(
      maps, schedule, a_scales, b_scales, m);
}

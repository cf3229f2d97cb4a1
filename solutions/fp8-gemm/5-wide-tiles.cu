// A tile of 128 x 256 fetches a quarter less for each product. Its totals leave registers for only
// half a set of partial sums, so a step is made in two halves, and the warpgroups take turns: one
// promotes while the other multiplies.
// needs: sm_90a
#include <warpcamp/steps/warpgroup_turns.cuh>

#include "ways.cuh"

template <class Tiling>
struct InHalves {
  static constexpr int half = lab::group_span;
  ScaledRing<Tiling>& ring;
  int warp;
  Turns turns{warp};

  __device__ void add_steps(Sums<2 * half>& sums, unsigned first, unsigned end) {
    Sums<half> partial = {};
    for (unsigned step = first; step < end; ++step) {
      ring.wait_for_data(step);
#pragma unroll
      for (int col = 0; col < 2 * half; col += half) {
        turns.take();
        ring.start(step, partial, warp, col);
        turns.pass();
        const RowScales scales = ring.scales(step, warp, col);
        wait_for_products<0>();
        pin(partial);
        if (col == half) ring.release(step);
        promote(sums, partial, scales, col);
        pin(sums);
      }
    }
  }
};

constexpr Way wide = way<InHalves, 128, 256, 4>;

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  const Way best = cheapest({wide, square, low, small}, m, n, gpu.sm_count);
  best.run(a, a_scales, b, b_scales, c, m, n, k, gpu);
}

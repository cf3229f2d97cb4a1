// Let the scales travel in the ring. A warp of their own copies them with cp.async, and reports to
// the same barrier as TMA, so no consumer waits for global memory.
// needs: sm_90a
#include "scaled_kernel.cuh"

template <class Tiling>
struct OneByOne {
  ScaledRing<Tiling>& ring;
  int warp;

  __device__ void add_steps(Sums<Tiling::cols>& sums, unsigned first, unsigned end) {
    Sums<Tiling::cols> partial = {};
    for (unsigned step = first; step < end; ++step) {
      ring.wait_for_data(step);
      ring.start(step, partial, warp);
      const RowScales scales = ring.scales(step, warp);
      wait_for_products<0>();
      pin(partial);
      ring.release(step);
      promote(sums, partial, scales);
    }
  }
};

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  multiply<OneByOne, Tiling<128, 128, 5>>(a, a_scales, b, b_scales, c, m, n, k, gpu);
}

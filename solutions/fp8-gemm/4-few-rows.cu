// A model that writes has few rows in a, and only streams its weights. Smaller tiles set more
// multiprocessors to fetch them, and a deeper ring keeps as many bytes on their way.
// needs: sm_90a
#include "ways.cuh"

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  const Way best = cheapest({square, low, small}, m, n, gpu.sm_count);
  best.run(a, a_scales, b, b_scales, c, m, n, k, gpu);
}

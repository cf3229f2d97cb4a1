// Promote one group while the next is multiplied. That takes a second set of partial sums, so a
// thread holds 192 floats.
// needs: sm_90a
#include "overlapped.cuh"
#include "scaled_kernel.cuh"

void lab::fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
                   const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  multiply<Overlapped, Tiling<128, 128, 5>>(a, a_scales, b, b_scales, c, m, n, k, gpu);
}

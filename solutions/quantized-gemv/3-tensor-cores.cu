// Unpack two weights at a time, as halves, and leave the products and sums to the tensor cores. A
// warp's step is then so short that the block's warps can split the rows' length between them.
// The products are in group_dots.cuh, and the kernel is in split_rows.cuh.
// needs: sm_80
#include "split_rows.cuh"

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  launch_gemv<4, 4, 8>(packed, scales, x, y, rows, cols, gpu.stream);
}

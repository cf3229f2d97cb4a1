// Unpack two weights at a time, straight into the halves that the tensor cores take. One bitwise
// instruction and one subtraction serve both, and no conversion is left.
// needs: sm_80
#include "half_pairs.cuh"

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  constexpr int warps = 4;
  constexpr int rows_per_block = 4;
  constexpr int blocks_per_sm = 8;
  launch_gemv<warps, rows_per_block, blocks_per_sm>(packed, scales, x, y, rows, cols, gpu.stream);
}

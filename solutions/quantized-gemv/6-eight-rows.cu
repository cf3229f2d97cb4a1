// Share each load of x among eight rows. A lane's part of x is four times the size of a row's
// weights, and with memory as fast as an H200's, L1 cannot keep up.
// needs: sm_80
#include "half_pairs.cuh"

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  constexpr int rows_per_block = 8;
  constexpr int warps_per_sm = 20;  // that have the registers for so many
  const int blocks_per_sm = 1 + (rows - 1) / rows_per_block / gpu.sm_count;
  // Four warps to a block, unless two let all blocks run at once, or four would take one step each.
  const bool fits_only_with_two =
      4 * blocks_per_sm > warps_per_sm && 2 * blocks_per_sm <= warps_per_sm;
  const bool has_many_short_rows =
      2 * blocks_per_sm > warps_per_sm && cols < 2 * 4 * warp_size * chunk_size;
  const auto launch = fits_only_with_two || has_many_short_rows
                          ? launch_gemv<2, rows_per_block, warps_per_sm / 2>
                          : launch_gemv<4, rows_per_block, warps_per_sm / 4>;
  launch(packed, scales, x, y, rows, cols, gpu.stream);
}

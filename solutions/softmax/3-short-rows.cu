// A row of 32 elements is too little for a block: starting the block takes longer than its work.
// Give a warp several such rows.
#include "held_row.cuh"
#include "short_rows.cuh"
#include "softmax.hpp"

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  if (!try_short_rows(x, y, rows, cols, gpu.stream))
    softmax_by_blocks(x, y, rows, cols, gpu.stream);
}

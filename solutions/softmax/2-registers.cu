// Read the row once, into registers. A thread issues all its loads together, takes each exp once,
// and after the merge has only to scale what it holds.
#include "held_row.cuh"
#include "softmax.hpp"

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  softmax_by_blocks(x, y, rows, cols, gpu.stream);
}

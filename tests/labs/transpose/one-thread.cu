// expect on sim: goal-missed "thread"
// expect on gpu: nothing
#include "transpose.hpp"
__global__ void transpose_all(const float* in, float* out, int rows, int cols) {
  for (size_t r = 0; r < rows; ++r)
    for (size_t c = 0; c < cols; ++c) out[c * rows + r] = in[r * cols + c];
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  transpose_all<<<1, 1, 0, gpu.stream>>>(in, out, rows, cols);
}

// Each thread turns a 4 x 4 patch in registers, with no shared memory.
#include "transpose.hpp"

__global__ void transpose_patches(const float* in, float* out, int rows, int cols) {
  size_t across = ((size_t)cols + 3) / 4;
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t r0 = id / across * 4;
  size_t c0 = id % across * 4;
  float patch[4][4] = {};
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++)
      if (r0 + r < rows && c0 + c < cols) patch[r][c] = in[(r0 + r) * cols + c0 + c];
  for (int c = 0; c < 4; c++)
    for (int r = 0; r < 4; r++)
      if (r0 + r < rows && c0 + c < cols) out[(c0 + c) * rows + r0 + r] = patch[r][c];
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  size_t patches = (((size_t)rows + 3) / 4) * (((size_t)cols + 3) / 4);
  transpose_patches<<<(patches + 127) / 128, 128, 0, gpu.stream>>>(in, out, rows, cols);
}

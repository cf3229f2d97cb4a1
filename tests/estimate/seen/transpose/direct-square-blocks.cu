// A thread for each element in blocks of 16 x 16, with no shared memory.
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  size_t c = blockIdx.x * blockDim.x + threadIdx.x;
  size_t r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < cols) {
    out[c * rows + r] = in[r * cols + c];
  }
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  dim3 block(16, 16);
  dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  transpose_kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols);
}

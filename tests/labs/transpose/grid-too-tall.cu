// expect on gpu: launch-error "65,535, and this has 70,000"
// expect on sim: launch-error "70000, which must be from 1 to 65535"
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const size_t row = blockIdx.y;
  const size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col < static_cast<size_t>(cols)) out[col * rows + row] = in[row * cols + col];
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  transpose_kernel<<<dim3((cols + 31) / 32, rows), 32, 0, gpu.stream>>>(in, out, rows, cols);
}

// Takes threadIdx.x as the row, sums in double, and allocates the weights on each call.
#include "blur.hpp"

__global__ void blur_kernel(const float* in, float* out, int rows, int cols, const float* w) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= rows || j >= cols) return;
  double sum = 0.0;
  for (int y = 0; y < 5; y++) {
    for (int x = 0; x < 5; x++) {
      int r = i + y - 2;
      int c = j + x - 2;
      if (r < 0) r = 0;
      if (r >= rows) r = rows - 1;
      if (c < 0) c = 0;
      if (c >= cols) c = cols - 1;
      sum += w[y * 5 + x] * in[r * cols + c];
    }
  }
  out[i * cols + j] = sum;
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  float* w;
  cudaMalloc(&w, 25 * sizeof(float));
  cudaMemcpy(w, weights, 25 * sizeof(float), cudaMemcpyHostToDevice);
  dim3 grid((rows + 31) / 32, (cols + 31) / 32);
  blur_kernel<<<grid, dim3(32, 32)>>>(in, out, rows, cols, w);
  cudaDeviceSynchronize();
  cudaFree(w);
}

// expect: wrong-value
// never says: Start the maximum at
// atomicMax on the bits of floats orders negative ones backwards.
#include <cfloat>

#include "softmax.hpp"

__global__ void rows_kernel(const float* x, float* y, int cols) {
  __shared__ int top_bits;
  __shared__ float total;
  x += size_t{blockIdx.x} * cols;
  y += size_t{blockIdx.x} * cols;
  if (threadIdx.x == 0) {
    top_bits = __float_as_int(-FLT_MAX);
    total = 0;
  }
  __syncthreads();
  float m = -FLT_MAX, s = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    const float v = x[c], n = fmaxf(m, v);
    s = s * expf(m - n) + expf(v - n);
    m = n;
  }
  atomicMax(&top_bits, __float_as_int(m));
  __syncthreads();
  const float top = __int_as_float(top_bits);
  atomicAdd(&total, s * expf(m - top));
  __syncthreads();
  for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] = expf(x[c] - top) / total;
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  rows_kernel<<<rows, 128, 0, gpu.stream>>>(x, y, cols);
}

// A block for each row: a thread runs the online rule over its own segment, and thread 0 merges
// them.
#include "softmax.hpp"

#include <cfloat>

constexpr int threads = 128;

__global__ void softmax_kernel(const float* x, float* y, int cols) {
  __shared__ float maxima[threads], sums[threads];
  __shared__ float row_max, row_sum;
  x += (size_t)blockIdx.x * cols;
  y += (size_t)blockIdx.x * cols;
  long long each = ((long long)cols + threads - 1) / threads;
  long long begin = threadIdx.x * each;
  long long end = min(begin + each, (long long)cols);

  float m = -FLT_MAX, s = 0;
  for (long long c = begin; c < end; c++) {
    float next = fmaxf(m, x[c]);
    s = s * expf(m - next) + expf(x[c] - next);
    m = next;
  }
  maxima[threadIdx.x] = m;
  sums[threadIdx.x] = s;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int t = 1; t < threads; t++) {
      float next = fmaxf(m, maxima[t]);
      s = s * expf(m - next) + sums[t] * expf(maxima[t] - next);
      m = next;
    }
    row_max = m;
    row_sum = s;
  }
  __syncthreads();
  for (long long c = begin; c < end; c++) y[c] = expf(x[c] - row_max) / row_sum;
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  softmax_kernel<<<rows, threads, 0, gpu.stream>>>(x, y, cols);
}

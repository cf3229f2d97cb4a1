// Each thread sums a contiguous chunk in double, and a second kernel of one block sums the
// partials.
#include "reduce.hpp"

constexpr int threads = 256;
constexpr int chunk = 512;

__global__ void sum_chunks(const float* x, double* partial, size_t n) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t begin = t * chunk;
  if (begin >= n) return;
  size_t end = begin + chunk < n ? begin + chunk : n;
  double s = 0;
  for (size_t i = begin; i < end; i++) s += x[i];
  partial[t] = s;
}

__global__ void finish(const double* partial, float* sum, size_t count) {
  __shared__ double s[threads];
  double mine = 0;
  for (size_t i = threadIdx.x; i < count; i += threads) mine += partial[i];
  s[threadIdx.x] = mine;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) *sum = (float)s[0];
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  size_t count = (n + chunk - 1) / chunk;
  double* partial = gpu.scratch<double>(count);
  sum_chunks<<<(count + threads - 1) / threads, threads, 0, gpu.stream>>>(x, partial, n);
  finish<<<1, threads, 0, gpu.stream>>>(partial, sum, count);
}

// Eight lanes find each row's maximum and sum, and a second kernel has a thread for each element.
#include "softmax.hpp"

constexpr int team = 8;

__global__ void row_stats(const float* x, float* maxima, float* sums, int rows, int cols) {
  size_t row = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / team;
  int lane = threadIdx.x % team;
  size_t length = row < rows ? cols : 0;  // spare threads still shuffle
  float m = -INFINITY;
  for (size_t c = lane; c < length; c += team) m = fmaxf(m, x[row * cols + c]);
  for (int d = team / 2; d > 0; d /= 2) m = fmaxf(m, __shfl_xor_sync(0xffffffff, m, d));
  double s = 0;
  for (size_t c = lane; c < length; c += team) s += __expf(x[row * cols + c] - m);
  for (int d = team / 2; d > 0; d /= 2) s += __shfl_xor_sync(0xffffffff, s, d);
  if (lane == 0 && row < rows) {
    maxima[row] = m;
    sums[row] = s;
  }
}

__global__ void normalise(const float* x, float* y, const float* maxima, const float* sums,
                          size_t total, int cols) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total) y[i] = __expf(x[i] - maxima[i / cols]) / sums[i / cols];
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  float* maxima = gpu.scratch<float>(rows);
  float* sums = gpu.scratch<float>(rows);
  size_t total = (size_t)rows * cols;
  row_stats<<<((size_t)rows * team + 255) / 256, 256, 0, gpu.stream>>>(x, maxima, sums, rows, cols);
  normalise<<<(total + 255) / 256, 256, 0, gpu.stream>>>(x, y, maxima, sums, total, cols);
}

// Three kernels: a one-warp block for each mean, again for each rstd, then a thread an element.
#include "layernorm.hpp"

template <bool variance>
__global__ void row_stat(const float* x, float* mean, float* rstd, int cols) {
  int r = blockIdx.x;
  float m = variance ? mean[r] : 0, sum = 0;
  for (int c = threadIdx.x; c < cols; c += 32) {
    float d = x[r * cols + c] - m;
    sum += variance ? d * d : d;
  }
  for (int o = 16; o > 0; o /= 2) sum += __shfl_down_sync(0xffffffff, sum, o);
  if (threadIdx.x != 0) return;
  if (variance)
    rstd[r] = rsqrtf(sum / cols + lab::epsilon);
  else
    mean[r] = sum / cols;
}

__global__ void normalise(const float* x, const float* w, const float* b, float* y,
                          const float* mean, const float* rstd, int n, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = (x[i] - mean[i / cols]) * rstd[i / cols] * w[i % cols] + b[i % cols];
}

__global__ void input_grads(const float* dy, const float* x, const float* w, const float* mean,
                            const float* rstd, float* dx, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float m = mean[r], s = rstd[r], a = 0, b = 0;
  for (int c = 0; c < cols; c++) {
    float g = dy[r * cols + c] * w[c];
    a += g;
    b += g * (x[r * cols + c] - m) * s;
  }
  for (int c = 0; c < cols; c++) {
    dx[r * cols + c] =
        s * (dy[r * cols + c] * w[c] - a / cols - (x[r * cols + c] - m) * s * b / cols);
  }
}

__global__ void param_grads(const float* dy, const float* x, const float* mean, const float* rstd,
                            float* dw, float* db, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  float w = 0, b = 0;
  for (int r = 0; r < rows; r++) {
    w += dy[r * cols + c] * (x[r * cols + c] - mean[r]) * rstd[r];
    b += dy[r * cols + c];
  }
  dw[c] = w;
  db[c] = b;
}

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  row_stat<false><<<rows, 32, 0, gpu.stream>>>(x, mean, rstd, cols);
  row_stat<true><<<rows, 32, 0, gpu.stream>>>(x, mean, rstd, cols);
  int n = rows * cols;
  normalise<<<(n - 1) / 256 + 1, 256, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, n, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  input_grads<<<(rows + 127) / 128, 128, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, rows,
                                                          cols);
  param_grads<<<(cols + 127) / 128, 128, 0, gpu.stream>>>(dy, x, mean, rstd, dweight, dbias, rows,
                                                          cols);
}

// A thread for each row, with Welford's running mean and variance in double.
#include "layernorm.hpp"

__global__ void forward(const float* x, const float* w, const float* b, float* y, float* mean,
                        float* rstd, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  double m = 0, m2 = 0;
  for (int c = 0; c < cols; c++) {
    double v = x[r * cols + c];
    double d = v - m;
    m += d / (c + 1);
    m2 += d * (v - m);
  }
  double s = 1.0 / sqrt(m2 / cols + lab::epsilon);
  mean[r] = m;
  rstd[r] = s;
  for (int c = 0; c < cols; c++) y[r * cols + c] = (x[r * cols + c] - m) * s * w[c] + b[c];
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
  forward<<<(rows + 255) / 256, 256, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, rows, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  input_grads<<<(rows + 127) / 128, 128, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, rows,
                                                          cols);
  param_grads<<<(cols + 127) / 128, 128, 0, gpu.stream>>>(dy, x, mean, rstd, dweight, dbias, rows,
                                                          cols);
}

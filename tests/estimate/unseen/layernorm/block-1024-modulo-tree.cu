// A block of 1,024 threads for each row, with an interleaved tree sum in shared memory.
#include "layernorm.hpp"

__device__ float total(float v) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  s[t] = v;
  __syncthreads();
  for (int step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0) s[t] += s[t + step];
    __syncthreads();
  }
  v = s[0];
  __syncthreads();
  return v;
}

__global__ void forward(const float* x, const float* w, const float* b, float* y, float* mean,
                        float* rstd, int cols) {
  int r = blockIdx.x;
  float sum = 0, var = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += x[r * cols + c];
  float m = total(sum) / cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    float d = x[r * cols + c] - m;
    var += d * d;
  }
  float s = 1.0f / sqrtf(total(var) / cols + lab::epsilon);
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    y[r * cols + c] = (x[r * cols + c] - m) * s * w[c] + b[c];
  if (threadIdx.x == 0) {
    mean[r] = m;
    rstd[r] = s;
  }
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
  int threads = 1;
  while (threads < cols && threads < 1024) threads *= 2;
  forward<<<rows, threads, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, cols);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  input_grads<<<(rows + 127) / 128, 128, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, rows,
                                                          cols);
  param_grads<<<(cols + 127) / 128, 128, 0, gpu.stream>>>(dy, x, mean, rstd, dweight, dbias, rows,
                                                          cols);
}

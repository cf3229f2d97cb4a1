#include "layernorm.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;  // a warp takes a row

// All 32 lanes must call this, and all get the result.
__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

__global__ void forward_kernel(const float* x, const float* weight, const float* bias, float* y,
                               float* mean, float* rstd, int rows, int cols) {
  const int lane = threadIdx.x % warp_size;
  const int row = blockIdx.x * rows_per_block + threadIdx.x / warp_size;
  if (row >= rows) return;  // the whole warp at once, so no shuffle is left waiting
  x += row * cols;
  y += row * cols;

  // TODO: this variance is right on paper, and noise when the mean is large. Change about 5 lines.
  float sum = 0;
  float squares = 0;
  for (int col = lane; col < cols; col += warp_size) {
    sum += x[col];
    squares += x[col] * x[col];
  }
  const float row_mean = warp_sum(sum) / cols;
  const float variance = warp_sum(squares) / cols - row_mean * row_mean;
  const float row_rstd = rsqrtf(variance + lab::epsilon);

  for (int col = lane; col < cols; col += warp_size) {
    y[col] = (x[col] - row_mean) * row_rstd * weight[col] + bias[col];
  }
  if (lane == 0) {
    mean[row] = row_mean;
    rstd[row] = row_rstd;
  }
}

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  forward_kernel<<<blocks, block_size, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, rows, cols);
}

__global__ void dx_kernel(const float* dy, const float* x, const float* weight, const float* mean,
                          const float* rstd, float* dx, int rows, int cols) {
  const int lane = threadIdx.x % warp_size;
  const int row = blockIdx.x * rows_per_block + threadIdx.x / warp_size;
  if (row >= rows) return;
  dy += row * cols;
  dx += row * cols;
  const float row_rstd = rstd[row];

  // TODO: mean and rstd depend on x too. Add the two terms that follow from that: about 10 lines.
  for (int col = lane; col < cols; col += warp_size) dx[col] = dy[col] * weight[col] * row_rstd;
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  dx_kernel<<<blocks, block_size, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, rows, cols);

  // TODO: dweight and dbias are sums down the columns. Write and launch a kernel: about 20 lines.
}

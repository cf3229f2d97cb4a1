#include <warpcamp/error.hpp>

#include "layernorm.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;  // a warp takes a row
constexpr int strip_rows = 64;  // rows that a thread adds up before it uses an atomic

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

  float sum = 0;
  for (int col = lane; col < cols; col += warp_size) sum += x[col];
  const float row_mean = warp_sum(sum) / cols;

  float squares = 0;
  for (int col = lane; col < cols; col += warp_size) {
    const float deviation = x[col] - row_mean;
    squares += deviation * deviation;
  }
  const float variance = warp_sum(squares) / cols;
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
  x += row * cols;
  dx += row * cols;
  const float row_mean = mean[row];
  const float row_rstd = rstd[row];

  float sum_g = 0;
  float sum_g_xhat = 0;
  for (int col = lane; col < cols; col += warp_size) {
    const float g = dy[col] * weight[col];
    sum_g += g;
    sum_g_xhat += g * (x[col] - row_mean) * row_rstd;
  }
  const float mean_g = warp_sum(sum_g) / cols;
  const float mean_g_xhat = warp_sum(sum_g_xhat) / cols;

  for (int col = lane; col < cols; col += warp_size) {
    const float xhat = (x[col] - row_mean) * row_rstd;
    dx[col] = row_rstd * (dy[col] * weight[col] - mean_g - xhat * mean_g_xhat);
  }
}

// These sums run down the columns. A thread for each column keeps a warp's loads side by side.
__global__ void parameter_kernel(const float* dy, const float* x, const float* mean,
                                 const float* rstd, float* dweight, float* dbias, int rows,
                                 int cols) {
  const int col = blockIdx.y * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  const int first = blockIdx.x * strip_rows;
  const int last = first + min(strip_rows, rows - first);

  float weight_sum = 0;
  float bias_sum = 0;
  for (int row = first; row < last; ++row) {
    const float gradient = dy[row * cols + col];
    weight_sum += gradient * (x[row * cols + col] - mean[row]) * rstd[row];
    bias_sum += gradient;
  }
  atomicAdd(&dweight[col], weight_sum);
  atomicAdd(&dbias[col], bias_sum);
}

void lab::layernorm_backward(const float* dy, const float* x, const float* weight,
                             const float* mean, const float* rstd, float* dx, float* dweight,
                             float* dbias, int rows, int cols, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  dx_kernel<<<blocks, block_size, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, rows, cols);

  warpcamp::check(cudaMemsetAsync(dweight, 0, cols * sizeof(float), gpu.stream));
  warpcamp::check(cudaMemsetAsync(dbias, 0, cols * sizeof(float), gpu.stream));
  const dim3 strips(1 + (rows - 1) / strip_rows, 1 + (cols - 1) / block_size);
  parameter_kernel<<<strips, block_size, 0, gpu.stream>>>(dy, x, mean, rstd, dweight, dbias, rows,
                                                          cols);
}

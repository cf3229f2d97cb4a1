// Going forward, read each row once, into the registers of a block that is just large enough to
// hold it. The backward pass is the solution's.
#include <warpcamp/error.hpp>

#include "forward.cuh"

void lab::layernorm_forward(const float* x, const float* weight, const float* bias, float* y,
                            float* mean, float* rstd, int rows, int cols, Gpu& gpu) {
  constexpr int usual_floats = 4;
  const bool usual = cols <= most_threads * usual_floats;
  const auto kernel =
      usual ? forward_kernel<Share<usual_floats>> : forward_kernel<Share<most_floats>>;
  const int threads = threads_for(cols, usual ? usual_floats : most_floats);
  kernel<<<rows, threads, 0, gpu.stream>>>(x, weight, bias, y, mean, rstd, cols);
}

constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;  // a warp takes a row
constexpr int strip_rows = 64;  // rows that a thread adds up before it uses an atomic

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

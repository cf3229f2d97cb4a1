#include <warpcamp/error.hpp>

#include "jacobi.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;
constexpr int strip_rows = 16;  // a thread walks down this many cells of one column

// All 32 lanes must call this. Lane 0 gets the maximum.
__device__ double warp_max(double value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = fmax(value, __shfl_down_sync(all_lanes, value, distance));
  }
  return value;
}

// All threads of the block must call this, once, with values from 0 up. Thread 0 gets the maximum.
__device__ double block_max(double value) {
  __shared__ double of_warp[warps];
  value = warp_max(value);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x < warp_size) value = warp_max(threadIdx.x < warps ? of_warp[threadIdx.x] : 0);
  return value;
}

// TODO: this overwrites cells that other threads have yet to read. Read one grid and write another.
// Then find the block's largest change, and raise the sweep's entry of `changes` to it.
// About 15 lines, here and below.
__global__ void sweep_kernel(double* grid, int rows, int cols) {
  const int col = blockIdx.x * block_size + threadIdx.x;
  const int top = blockIdx.y * strip_rows;
  for (int row = top; row < min(top + strip_rows, rows) && col < cols; ++row) {
    const int i = row * cols + col;
    const bool inner = row > 0 && row < rows - 1 && col > 0 && col < cols - 1;
    if (inner) grid[i] = 0.25 * ((grid[i - cols] + grid[i + cols]) + (grid[i - 1] + grid[i + 1]));
  }
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  const dim3 blocks((cols + block_size - 1) / block_size, (rows + strip_rows - 1) / strip_rows);
  warpcamp::check(cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream));
  warpcamp::check(
      cudaMemcpyAsync(out, in, sizeof(double) * rows * cols, cudaMemcpyDeviceToDevice, gpu.stream));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    sweep_kernel<<<blocks, block_size, 0, gpu.stream>>>(out, rows, cols);
  }
}

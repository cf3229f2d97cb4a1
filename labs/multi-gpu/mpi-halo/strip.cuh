// What the lab gives you: a rank's rows with room for halos, a sweep over some, and the way back.
#pragma once

#include <warpcamp/error.hpp>

#include "mpi-halo.hpp"

// Rows keep the numbers that they have in the whole grid.
struct Strip {
  int first;  // it owns rows `first` to `last - 1`, and has a halo on either side
  int last;
  int rows;  // of the whole grid
  int cols;
  double* copies[2];

  // Where a row is after that many sweeps.
  double* row(int number, int sweeps) const {
    return copies[sweeps % 2] + static_cast<size_t>(number - first + 1) * cols;
  }
  size_t bytes(int count) const { return sizeof(double) * count * cols; }
};

__global__ void sweep_kernel(const double* in, double* out, int first, int last, int rows,
                             int cols) {
  const int row = first + blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= last || col >= cols) return;
  const size_t i = static_cast<size_t>(row - first) * cols + col;
  const double* here = in + i;
  const bool is_fixed = row == 0 || row == rows - 1 || col == 0 || col == cols - 1;
  out[i] = is_fixed ? *here : (here[-cols] + here[cols] + here[-1] + here[1]) / 4;
}

// Doubles that are not negative are in the same order as their bits, which atomicMax can compare.
__global__ void change_kernel(const double* a, const double* b, size_t n, long long* largest) {
  double change = 0;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    change = fmax(change, fabs(a[i] - b[i]));
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    change = fmax(change, __shfl_down_sync(0xffffffff, change, distance));
  }
  if (threadIdx.x % warpSize == 0) atomicMax(largest, __double_as_longlong(change));
}

// The halos start out holding garbage. The rest is in place when this returns.
inline Strip load_strip(const double* slab, int first, int last, int rows, int cols, Gpu& gpu) {
  const size_t points = static_cast<size_t>(last - first + 2) * cols;
  const Strip strip{
      first, last, rows, cols, {gpu.scratch<double>(points), gpu.scratch<double>(points)}};
  warpcamp::check(cudaMemcpyAsync(strip.row(first, 0), slab, strip.bytes(last - first),
                                  cudaMemcpyDeviceToDevice, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
  return strip;
}

// Takes rows `first` to `last - 1`, if there are any, from their state after `sweep` sweeps to the
// next. It also reads the row on either side of them, where the grid has one.
inline void sweep_rows(const Strip& strip, int first, int last, int sweep, cudaStream_t stream) {
  if (first >= last) return;
  const dim3 block(64, 4);
  const dim3 grid((strip.cols + block.x - 1) / block.x, (last - first + block.y - 1) / block.y);
  sweep_kernel<<<grid, block, 0, stream>>>(strip.row(first, sweep), strip.row(first, sweep + 1),
                                           first, last, strip.rows, strip.cols);
}

// Queues the way back: the rows go to the slab, and the largest change that the last sweep made to
// them goes to `change`, in device memory.
inline void finish_strip(const Strip& strip, int sweeps, double* slab, double* change,
                         cudaStream_t stream) {
  constexpr int block_size = 256;
  const size_t points = static_cast<size_t>(strip.last - strip.first) * strip.cols;
  const int blocks = strip.last - strip.first;
  const double* result = strip.row(strip.first, sweeps);
  warpcamp::check(cudaMemsetAsync(change, 0, sizeof *change, stream));
  change_kernel<<<blocks, block_size, 0, stream>>>(result, strip.row(strip.first, sweeps - 1),
                                                   points, reinterpret_cast<long long*>(change));
  warpcamp::check(
      cudaMemcpyAsync(slab, result, points * sizeof(double), cudaMemcpyDeviceToDevice, stream));
}

// The same after the work in gpu.stream, but it waits, and gives the change to the host.
inline double store_strip(const Strip& strip, int sweeps, double* slab, Gpu& gpu) {
  auto* largest = gpu.scratch<double>(1);
  finish_strip(strip, sweeps, slab, largest, gpu.stream);
  double change = 0;
  warpcamp::check(cudaMemcpy(&change, largest, sizeof change, cudaMemcpyDeviceToHost));
  return change;
}

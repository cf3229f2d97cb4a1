#include <warpcamp/error.hpp>
#include <warpcamp/nvtx.hpp>

#include "euler.cuh"

using namespace lab;

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;

int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

__global__ void flux_kernel(Axis axis, Field air, Field flux, const Rest* rest, Grid grid) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int k = blockIdx.y * blockDim.y + threadIdx.y;
  const int face_rows = axis == Axis::x ? grid.nz : grid.nz + 1;
  if (k < face_rows && i < grid.nx) flux.store(k, i, flux_before(axis, air, k, i, rest, grid));
}

// A thread reads only its own cell of `start` and `air`, so `next` may be either of them.
__global__ void update_kernel(Axis axis, Field start, Field air, Field flux, Field next, Grid grid,
                              double seconds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int k = blockIdx.y * blockDim.y + threadIdx.y;
  if (k >= grid.nz || i >= grid.nx) return;
  const Air after = axis == Axis::x ? flux.load(k, wrapped(i + 1, grid.nx)) : flux.load(k + 1, i);
  const Air rate = tendency(axis, flux.load(k, i), after, air.load(k, i), grid);
  next.store(k, i, start.load(k, i) + seconds * rate);
}

void sweep(Axis axis, Field state, Field trial, Field flux, const Rest* rest, Grid grid,
           cudaStream_t stream) {
  const warpcamp::Range range(axis == Axis::x ? "sweep x" : "sweep z");
  const dim3 tile(warp_size, block_size / warp_size);
  const dim3 tiles(blocks_for(flux.cols, tile.x), blocks_for(flux.rows, tile.y));
  for (int stage = 0; stage < stages; ++stage) {
    const Field air = stage == 0 ? state : trial;
    const Field next = stage == stages - 1 ? state : trial;
    flux_kernel<<<tiles, tile, 0, stream>>>(axis, air, flux, rest, grid);
    update_kernel<<<tiles, tile, 0, stream>>>(axis, state, air, flux, next, grid,
                                              stage_seconds(stage, grid));
  }
}

// A block for each row.
__global__ void peak_wind_kernel(Field air, const Rest* rest, double* peak) {
  const int k = blockIdx.x;
  double speed = 0;
  for (int i = threadIdx.x; i < air.cols; i += block_size) {
    speed = fmax(speed, vertical_speed(air.load(k, i), rest, k));
  }
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    speed = fmax(speed, __shfl_down_sync(all_lanes, speed, distance));
  }
  // Doubles from 0 up are in the same order as their bits.
  if (threadIdx.x % warp_size == 0) {
    atomicMax(reinterpret_cast<long long*>(peak), __double_as_longlong(speed));
  }
}

void record_peak_wind(Field air, const Rest* rest, double* peak, cudaStream_t stream) {
  const warpcamp::Range range("peak wind");
  peak_wind_kernel<<<air.rows, block_size, 0, stream>>>(air, rest, peak);
}

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  const Field air{state, grid.nz, grid.nx};
  const Field trial = scratch_field(grid.nz, grid.nx, gpu);
  const Field flux = scratch_field(grid.nz + 1, grid.nx, gpu);
  warpcamp::check(cudaMemsetAsync(peak_winds, 0, steps * sizeof(double), gpu.stream));
  for (int step = 0; step < steps; ++step) {
    const warpcamp::Range range("step");
    const bool x_first = step % 2 == 0;
    sweep(x_first ? Axis::x : Axis::z, air, trial, flux, rest, grid, gpu.stream);
    sweep(x_first ? Axis::z : Axis::x, air, trial, flux, rest, grid, gpu.stream);
    record_peak_wind(air, rest, peak_winds + step, gpu.stream);
  }
}

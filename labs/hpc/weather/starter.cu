// This solver is right, and slow in three separate ways. Profile it, mend the worst, and profile
// again. TODO: about 30 lines in all, none of them in euler.cuh.
#include <vector>

#include <warpcamp/error.hpp>
#include <warpcamp/nvtx.hpp>

#include "euler.cuh"

using namespace lab;

constexpr int tile_side = 16;
constexpr int block_size = tile_side * tile_side;

int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

__global__ void flux_kernel(Axis axis, Field air, Field flux, const Rest* rest, Grid grid) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int face_rows = axis == Axis::x ? grid.nz : grid.nz + 1;
  if (k < face_rows && i < grid.nx) flux.store(k, i, flux_before(axis, air, k, i, rest, grid));
}

// A thread reads only its own cell of `start` and `air`, so `next` may be either of them.
__global__ void update_kernel(Axis axis, Field start, Field air, Field flux, Field next, Grid grid,
                              double seconds, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= grid.nx) return;
  const Air after = axis == Axis::x ? flux.load(k, wrapped(i + 1, grid.nx)) : flux.load(k + 1, i);
  const Air rate = tendency(axis, flux.load(k, i), after, air.load(k, i), grid);
  next.store(k, i, start.load(k, i) + seconds * rate);
}

void sweep(Axis axis, Field state, Field trial, Field flux, const Rest* rest, Grid grid,
           cudaStream_t stream) {
  const warpcamp::Range range(axis == Axis::x ? "sweep x" : "sweep z");
  const dim3 tile(tile_side, tile_side);
  const dim3 tiles(blocks_for(flux.rows, tile.x), blocks_for(flux.cols, tile.y));
  for (int stage = 0; stage < stages; ++stage) {
    const Field air = stage == 0 ? state : trial;
    const Field next = stage == stages - 1 ? state : trial;
    flux_kernel<<<tiles, tile, 0, stream>>>(axis, air, flux, rest, grid);
    for (int k = 0; k < grid.nz; ++k) {
      update_kernel<<<blocks_for(grid.nx, block_size), block_size, 0, stream>>>(
          axis, state, air, flux, next, grid, stage_seconds(stage, grid), k);
    }
  }
}

void record_peak_wind(Field state, const Rest* rest, double* peak) {
  std::vector<double> values(4 * state.rows * state.cols);
  std::vector<Rest> levels(2 * state.rows + 1);
  warpcamp::check(cudaMemcpy(values.data(), state.data, values.size() * sizeof(double),
                             cudaMemcpyDeviceToHost));
  warpcamp::check(
      cudaMemcpy(levels.data(), rest, levels.size() * sizeof(Rest), cudaMemcpyDeviceToHost));
  const Field air{values.data(), state.rows, state.cols};
  double speed = 0;
  for (int k = 0; k < air.rows; ++k) {
    for (int i = 0; i < air.cols; ++i) {
      speed = fmax(speed, vertical_speed(air.load(k, i), levels.data(), k));
    }
  }
  warpcamp::check(cudaMemcpy(peak, &speed, sizeof speed, cudaMemcpyHostToDevice));
}

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  const Field air{state, grid.nz, grid.nx};
  const Field trial = scratch_field(grid.nz, grid.nx, gpu);
  const Field flux = scratch_field(grid.nz + 1, grid.nx, gpu);
  for (int step = 0; step < steps; ++step) {
    const warpcamp::Range range("step");
    const bool x_first = step % 2 == 0;
    sweep(x_first ? Axis::x : Axis::z, air, trial, flux, rest, grid, gpu.stream);
    sweep(x_first ? Axis::z : Axis::x, air, trial, flux, rest, grid, gpu.stream);
    record_peak_wind(air, rest, peak_winds + step);
  }
}

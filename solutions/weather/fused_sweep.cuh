// A whole sweep in one kernel, along either axis.
#pragma once

#include "time_loop.cuh"

namespace lab {

// Each stage spoils two cells at either end of a tile, so tiles overlap by this much on each side.
constexpr int halo = 2 * stages;

// A thread for each cell of `lines` lines along the axis, each `length` cells long.
template <Axis axis>
struct Tile {
  static constexpr int lines = axis == Axis::x ? 1 : 8;  // side by side in memory
  static constexpr int length = axis == Axis::x ? 128 : 64;
  static constexpr int threads = lines * length;
  static constexpr int kept = length - 2 * halo;
};

template <Axis axis, class Gas>
__global__ void __launch_bounds__(Tile<axis>::threads)
    sweep_kernel(Field from, Field to, const Rest* rest, Grid grid) {
  using T = Tile<axis>;
  __shared__ double cell_values[4 * T::threads];
  __shared__ double flux_values[4 * T::threads];
  const Field cells{cell_values, T::length, T::lines};
  const Field fluxes{flux_values, T::length, T::lines};
  const int place = threadIdx.x / T::lines;
  const int line = threadIdx.x % T::lines;
  const int k = axis == Axis::x ? blockIdx.y : blockIdx.y * T::kept + place - halo;
  const int i =
      axis == Axis::x ? blockIdx.x * T::kept + place - halo : blockIdx.x * T::lines + line;

  // Along x the halo wraps round. Along z it stops at the ground and the lid, whose mirror images
  // are made anew from each stage's cells.
  const bool has_face =
      axis == Axis::x ? i < grid.nx + halo : k >= 0 && k <= grid.nz && i < grid.nx;
  const bool has_cell = has_face && k < grid.nz;
  const auto nearby = [&](int offset) {
    if (axis == Axis::x) return cells.load(place + offset, line);
    const Air image = cells.load(place + mirrored(k + offset, grid.nz) - k, line);
    return seen_from(k + offset, grid.nz, image);
  };

  const Air start = has_cell ? from.load(k, wrapped(i, grid.nx)) : Air{};
  const Rest at_face = has_face ? rest_at_face(axis, rest, k) : Rest{};
  Air air = start;
#pragma unroll
  for (int stage = 0; stage < stages; ++stage) {
    cells.store(place, line, air);
    __syncthreads();
    Air flux{};
    if (has_face && place >= 2 && place < T::length - 1) {
      flux = face_flux<Gas>(axis, nearby(-2), nearby(-1), nearby(0), nearby(1), at_face, grid);
    }
    fluxes.store(place, line, flux);
    __syncthreads();
    if (has_cell && place >= 2 && place < T::length - 2) {
      const Air rate = tendency(axis, flux, fluxes.load(place + 1, line), air, grid);
      air = start + stage_seconds(stage, grid) * rate;
    }
  }
  if (has_cell && i < grid.nx && place >= halo && place < halo + T::kept) to.store(k, i, air);
}

template <class Gas>
void fused_forecast(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                    Gpu& gpu) {
  using X = Tile<Axis::x>;
  using Z = Tile<Axis::z>;
  const auto sweep = [&](Axis axis, Field from, Field to) {
    if (axis == Axis::x) {
      const dim3 tiles(blocks_for(grid.nx, X::kept), grid.nz);
      sweep_kernel<Axis::x, Gas><<<tiles, X::threads, 0, gpu.stream>>>(from, to, rest, grid);
    } else {
      const dim3 tiles(blocks_for(grid.nx, Z::lines), blocks_for(grid.nz, Z::kept));
      sweep_kernel<Axis::z, Gas><<<tiles, Z::threads, 0, gpu.stream>>>(from, to, rest, grid);
    }
  };
  const Field air{state, grid.nz, grid.nx};
  const Field halfway = scratch_field(grid.nz, grid.nx, gpu);
  time_loop(air, rest, peak_winds, steps, gpu.stream, [&](Axis first, Axis second) {
    sweep(first, air, halfway);
    sweep(second, halfway, air);
  });
}

}  // namespace lab

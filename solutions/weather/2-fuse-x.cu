// Do all three stages of a sweep along x in shared memory, so that it reads and writes the state
// once, and computes each flux once again.
#include "stage.cuh"

using namespace lab;

// Each stage spoils two cells at either end of a tile, so tiles overlap by this much on each side.
constexpr int halo = 2 * stages;
constexpr int tile_length = 128;
constexpr int kept = tile_length - 2 * halo;

// A block for each tile of a row, and a thread for each cell of it and that cell's left face.
__global__ void __launch_bounds__(tile_length)
    sweep_x_kernel(Field from, Field to, const Rest* rest, Grid grid) {
  __shared__ double cell_values[4 * tile_length];
  __shared__ double flux_values[4 * tile_length];
  const Field cells{cell_values, 1, tile_length};
  const Field fluxes{flux_values, 1, tile_length};
  const int place = threadIdx.x;
  const int k = blockIdx.y;
  const int i = blockIdx.x * kept + place - halo;
  const bool has_cell = i < grid.nx + halo;
  const auto nearby = [&](int offset) { return cells.load(0, place + offset); };

  const Air start = has_cell ? from.load(k, wrapped(i, grid.nx)) : Air{};
  const Rest at_face = rest_at_face(Axis::x, rest, k);
  Air air = start;
#pragma unroll
  for (int stage = 0; stage < stages; ++stage) {
    cells.store(0, place, air);
    __syncthreads();
    Air flux{};
    if (has_cell && place >= 2 && place < tile_length - 1) {
      flux = face_flux(Axis::x, nearby(-2), nearby(-1), nearby(0), nearby(1), at_face, grid);
    }
    fluxes.store(0, place, flux);
    __syncthreads();
    if (has_cell && place >= 2 && place < tile_length - 2) {
      const Air rate = tendency(Axis::x, flux, fluxes.load(0, place + 1), air, grid);
      air = start + stage_seconds(stage, grid) * rate;
    }
  }
  if (i < grid.nx && place >= halo && place < halo + kept) to.store(k, i, air);
}

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  const Field air{state, grid.nz, grid.nx};
  const Field halfway = scratch_field(grid.nz, grid.nx, gpu);
  const Field trial = scratch_field(grid.nz, grid.nx, gpu);
  // Other blocks read a tile's cells as their halo, so a sweep cannot end where it started.
  const auto sweep = [&](Axis axis, Field from, Field to) {
    if (axis == Axis::x) {
      const dim3 tiles(blocks_for(grid.nx, kept), grid.nz);
      sweep_x_kernel<<<tiles, tile_length, 0, gpu.stream>>>(from, to, rest, grid);
    } else {
      sweep_by_stages<Axis::z>({from, to, trial, to}, rest, grid, gpu.stream);
    }
  };
  time_loop(air, rest, peak_winds, steps, gpu.stream, [&](Axis first, Axis second) {
    sweep(first, air, halfway);
    sweep(second, halfway, air);
  });
}

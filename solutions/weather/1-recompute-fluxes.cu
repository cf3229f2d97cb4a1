// Let each cell work out the fluxes through both its faces, and store none. Every flux is then
// computed twice, which costs less than writing it to memory and reading it back.
#include "stage.cuh"

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  const Field air{state, grid.nz, grid.nx};
  const Field chain[stages + 1] = {air, scratch_field(grid.nz, grid.nx, gpu),
                                   scratch_field(grid.nz, grid.nx, gpu), air};
  const auto sweep = [&](Axis axis) {
    if (axis == Axis::x) {
      sweep_by_stages<Axis::x>(chain, rest, grid, gpu.stream);
    } else {
      sweep_by_stages<Axis::z>(chain, rest, grid, gpu.stream);
    }
  };
  time_loop(air, rest, peak_winds, steps, gpu.stream, [&](Axis first, Axis second) {
    sweep(first);
    sweep(second);
  });
}

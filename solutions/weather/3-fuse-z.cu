// Fuse the sweep along z too. Its tiles are several columns wide, so that loads are coalesced, and
// the mirror images beyond the ground and the lid are made anew in each stage.
#include "fused_sweep.cuh"

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  fused_forecast<IdealGas>(state, rest, peak_winds, grid, steps, gpu);
}

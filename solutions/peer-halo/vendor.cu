// The peer: the same kernel on one device, with the grid in one piece. No library solves this
// problem, and that is the time that several GPUs have to beat.
#include "peer-halo.hpp"
#include "slab.cuh"

void lab::peer_halo(double* grid, int rows, int cols, int sweeps, int /*parts*/, Gpu& gpu) {
  const std::vector<Slab> slabs = deal_out(grid, rows, cols, 1, gpu);
  const Slab& whole = slabs.front();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    sweep_rows(whole, whole.first, whole.last, sweep, whole.stream);
  }
  collect(slabs, sweeps, grid, gpu);
}

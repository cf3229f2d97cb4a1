#include <warpcamp/error.hpp>

#include "peer-halo.hpp"
#include "slab.cuh"

void lab::peer_halo(double* grid, int rows, int cols, int sweeps, int parts, Gpu& gpu) {
  const std::vector<Slab> slabs = deal_out(grid, rows, cols, parts, gpu);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // TODO: no slab ever hears from its neighbours. After each sweep, copy a slab's first and last
    // rows into their halos, and make their next sweep wait for that. Then let those copies run
    // beside the sweep of the other rows. About 20 lines.
    for (const Slab& slab : slabs) {
      warpcamp::check(cudaSetDevice(slab.device));
      sweep_rows(slab, slab.first, slab.last, sweep, slab.stream);
    }
  }
  collect(slabs, sweeps, grid, gpu);
}

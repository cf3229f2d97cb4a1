// Halos of eight rows, exchanged every eighth sweep. A slab sweeps its halos too, and each sweep
// spoils one more of their rows. That repeats a little work, and saves most of the host's calls.
#include <warpcamp/error.hpp>

#include "deep_halos.cuh"
#include "peer-halo.hpp"

void lab::peer_halo(double* grid, int rows, int cols, int sweeps, int parts, Gpu& gpu) {
  const int depth = halo_depth(rows, parts);
  const std::vector<Slab> slabs = deal_out(grid, rows, cols, parts, gpu, depth);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    if (sweep > 0 && sweep % depth == 0) exchange_halos(slabs, depth, sweep);
    const int spare = depth - 1 - sweep % depth;  // halo rows that later sweeps will need
    for (const Slab& slab : slabs) {
      warpcamp::check(cudaSetDevice(slab.device));
      sweep_rows(slab, std::max(slab.first - spare, 1), std::min(slab.last + spare, rows - 1),
                 sweep, slab.stream);
    }
  }
  collect(slabs, sweeps, grid, gpu);
}

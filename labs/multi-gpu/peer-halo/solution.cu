#include <warpcamp/error.hpp>

#include "peer-halo.hpp"
#include "slab.cuh"

// Copies one of `from`'s rows, as it is after that many sweeps, into a halo of `to`.
void send_row(const Slab& from, const Slab& to, int row, int sweeps) {
  warpcamp::check(cudaMemcpyPeerAsync(to.row(row, sweeps), to.device, from.row(row, sweeps),
                                      from.device, from.bytes(1), from.edge_stream));
}

void lab::peer_halo(double* grid, int rows, int cols, int sweeps, int parts, Gpu& gpu) {
  const std::vector<Slab> slabs = deal_out(grid, rows, cols, parts, gpu);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int part = 0; part < parts; ++part) {
      const Slab& slab = slabs[part];
      warpcamp::check(cudaSetDevice(slab.device));
      sweep_rows(slab, slab.first, slab.first + 1, sweep, slab.edge_stream);
      sweep_rows(slab, slab.last - 1, slab.last, sweep, slab.edge_stream);
      if (part > 0) send_row(slab, slabs[part - 1], slab.first, sweep + 1);
      if (part + 1 < parts) send_row(slab, slabs[part + 1], slab.last - 1, sweep + 1);
      warpcamp::check(cudaEventRecord(slab.edges_done, slab.edge_stream));

      sweep_rows(slab, slab.first + 1, slab.last - 1, sweep, slab.stream);
      warpcamp::check(cudaEventRecord(slab.done, slab.stream));
    }
    // A wait is for the event's latest record, so all of this sweep's records come first.
    for (int part = 0; part < parts; ++part) {
      const Slab& slab = slabs[part];
      warpcamp::check(cudaStreamWaitEvent(slab.stream, slab.edges_done));
      warpcamp::check(cudaStreamWaitEvent(slab.edge_stream, slab.done));
      if (part > 0)
        warpcamp::check(cudaStreamWaitEvent(slab.edge_stream, slabs[part - 1].edges_done));
      if (part + 1 < parts)
        warpcamp::check(cudaStreamWaitEvent(slab.edge_stream, slabs[part + 1].edges_done));
    }
  }
  collect(slabs, sweeps, grid, gpu);
}

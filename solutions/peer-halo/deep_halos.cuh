// The exchange of deep halos: several rows at a time, and so only every few sweeps.
#pragma once

#include <warpcamp/error.hpp>

#include "slab.cuh"

// A halo comes from one neighbour, so it can be no deeper than the thinnest slab.
inline int halo_depth(int rows, int parts) {
  constexpr int deepest = 8;
  return std::min(deepest, (rows - 2) / parts);
}

inline void wait_for_neighbours(const std::vector<Slab>& slabs) {
  for (const Slab& slab : slabs) warpcamp::check(cudaEventRecord(slab.done, slab.stream));
  for (size_t below = 1; below < slabs.size(); ++below) {
    warpcamp::check(cudaStreamWaitEvent(slabs[below].stream, slabs[below - 1].done));
    warpcamp::check(cudaStreamWaitEvent(slabs[below - 1].stream, slabs[below].done));
  }
}

// Renews the halos in one of the slabs' two copies.
inline void exchange_halos(const std::vector<Slab>& slabs, int depth, int copy) {
  const auto fetch = [&](const Slab& to, const Slab& from, int first) {
    warpcamp::check(cudaSetDevice(to.device));
    warpcamp::check(cudaMemcpyPeerAsync(to.row(first, copy), to.device, from.row(first, copy),
                                        from.device, to.bytes(depth), to.stream));
  };
  wait_for_neighbours(slabs);
  for (size_t below = 1; below < slabs.size(); ++below) {
    const int seam = slabs[below].first;
    fetch(slabs[below], slabs[below - 1], seam - depth);
    fetch(slabs[below - 1], slabs[below], seam);
  }
  wait_for_neighbours(slabs);  // A slab is about to overwrite the rows that they are fetching.
}

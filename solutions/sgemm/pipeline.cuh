// A main loop that never stops to load. Shared memory holds a ring of stages, each a step along k:
// the block multiplies from one while asynchronous copies fill the others. In the same way, a
// thread reads the next factors into registers before it multiplies the present ones.
#pragma once

#include "feeder.cuh"

// Adds `steps` steps to the sums of the patch at (y, x). The whole block calls this, with `stages`
// stages of dynamic shared memory. Steps past the end are filled too, with zeros, so that the count
// of groups is always the same.
template <int stages, class Sums, class Stage, int width>
__device__ void run_pipeline(Sums& sums, Feeder<Stage, width>& feeder, int steps, int y, int x) {
  extern __shared__ float4 shared_memory[];
  auto* ring = reinterpret_cast<Stage*>(shared_memory);
#pragma unroll
  for (int stage = 0; stage < stages - 1; ++stage) feeder.fill(ring[stage]);
  wait_for_groups_but<stages - 2>();
  __syncthreads();

  int current = 0;
  int spent = stages - 1;
  const auto read = [&](int p) {
    return Sums::read(&ring[current].a[p][y], &ring[current].b[p][x]);
  };
  auto next = read(0);
  for (int step = 0; step < steps; ++step) {
    feeder.fill(ring[spent]);
#pragma unroll
    for (int p = 1; p <= Stage::depth; ++p) {
      // One barrier says both that the next stage is whole and that all have read this one. It
      // comes before the last multiply-adds, which then hide the first read of the next stage.
      if (p == Stage::depth) {
        wait_for_groups_but<stages - 2>();
        __syncthreads();
        spent = current;
        current = current + 1 == stages ? 0 : current + 1;
      }
      const auto factors = next;
      next = read(p % Stage::depth);
      sums.add(factors);
    }
  }
  wait_for_groups_but<0>();  // no copy may outlive the block's shared memory
}

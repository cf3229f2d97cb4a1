// One thread feeds the block with the tiles of one job, through TMA.
#pragma once

#include "hopper_tiles.cuh"

struct Maps {
  CUtensorMap q, k, v;
};

inline Maps make_maps(const __half* q, const __half* k, const __half* v, int heads, int tokens) {
  const auto map = [&](const __half* data) {
    return make_map(Matrix<const __half>{data, tokens, head_size, head_size}, tile, heads);
  };
  return {map(q), map(k), map(v)};
}

struct Shared {
  Tile queries[1];
  Tile keys[stages];
  Tile values[stages];
  Queue<1> query_queue;
  Queue<stages> key_queue;
  Queue<stages> value_queue;
};

__device__ void produce(Shared& shared, const Maps& maps, Job job) {
  fetch(shared.queries, shared.query_queue, 0, maps.q, job.head, job.diagonal);
  for (int step = 0; step <= job.diagonal; ++step) {
    fetch(shared.keys, shared.key_queue, step, maps.k, job.head, job.diagonal - step);
    fetch(shared.values, shared.value_queue, step, maps.v, job.head, job.diagonal - step);
  }
}

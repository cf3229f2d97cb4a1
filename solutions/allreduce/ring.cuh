// The waiting between two rounds of a ring.
#pragma once

#include <warpcamp/error.hpp>

#include "replica.cuh"

// Each replica's next work waits for what the one `offset` places along the ring has been given.
void wait_along_ring(const std::vector<Replica>& replicas, size_t offset) {
  for (const Replica& replica : replicas)
    warpcamp::check(cudaEventRecord(replica.done, replica.stream));
  for (size_t part = 0; part < replicas.size(); ++part) {
    const Replica& other = replicas[(part + offset) % replicas.size()];
    warpcamp::check(cudaStreamWaitEvent(replicas[part].stream, other.done));
  }
}

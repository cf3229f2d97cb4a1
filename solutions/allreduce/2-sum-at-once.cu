// A part adds up its chunk of all the gradients in one kernel, so no partial sum is ever stored.
// The finished sums still go round the ring.
#include <warpcamp/error.hpp>

#include "allreduce.hpp"
#include "chunk_sums.cuh"
#include "replica.cuh"
#include "ring.cuh"

// A replica passes on the chunk that it has summed, and then the last that it got.
void share_sums(const std::vector<Replica>& replicas, size_t n) {
  const size_t parts = replicas.size();
  for (size_t round = 0; round < parts - 1; ++round) {
    wait_along_ring(replicas, parts - 1);
    for (size_t part = 0; part < parts; ++part) {
      const Replica& from = replicas[part];
      const Replica& to = replicas[(part + 1) % parts];
      const auto [first, count] = chunk_of((part + parts - round) % parts, parts, n);
      warpcamp::check(cudaSetDevice(to.device));
      warpcamp::check(cudaMemcpyPeerAsync(to.gradient + first, to.device, from.gradient + first,
                                          from.device, count * sizeof(float), to.stream));
    }
  }
  // The next step overwrites a gradient from which the next replica may still be copying.
  wait_along_ring(replicas, 1);
}

void lab::allreduce(const float* x, const float* y, const float* start, float* trained,
                    Training job, int parts, Gpu& gpu) {
  const std::vector<Replica> replicas = replicate(x, y, start, job, parts, gpu);
  const std::vector<float*> spares = make_spares(replicas, job.weights(), gpu);
  for (int step = 0; step < job.steps; ++step) {
    for (const Replica& replica : replicas) find_gradient(replica, job);
    sum_chunks(replicas, spares, job.weights());
    share_sums(replicas, job.weights());
    for (const Replica& replica : replicas) descend(replica, job);
  }
  collect(replicas, job, trained, gpu);
}

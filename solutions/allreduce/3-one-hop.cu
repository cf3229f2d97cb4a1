// No ring: every part descends straight from the sums, where their owners left them. An all-reduce
// is two rounds however many parts there are, and no finished sum is stored twice.
#include "allreduce.hpp"
#include "chunk_sums.cuh"
#include "replica.cuh"

void descend_from_sums(const std::vector<Replica>& replicas, const lab::Training& job) {
  const size_t parts = replicas.size();
  wait_for_all(replicas);
  for (size_t part = 0; part < parts; ++part) {
    const Replica& replica = replicas[part];
    for (size_t turn = 0; turn < parts; ++turn) {
      const size_t owner =
          (part + turn) % parts;  // so that they do not all read one device at once
      const auto [first, count] = chunk_of(owner, parts, job.weights());
      const float* sum = reach(replica, replicas[owner], first, count, replica.inbox);
      add(replica, replica.weights + first, sum, count, -job.rate / job.samples);
    }
  }
  wait_for_all(replicas);  // The next step overwrites the sums.
}

void lab::allreduce(const float* x, const float* y, const float* start, float* trained,
                    Training job, int parts, Gpu& gpu) {
  const std::vector<Replica> replicas = replicate(x, y, start, job, parts, gpu);
  const std::vector<float*> spares = make_spares(replicas, job.weights(), gpu);
  for (int step = 0; step < job.steps; ++step) {
    for (const Replica& replica : replicas) find_gradient(replica, job);
    sum_chunks(replicas, spares, job.weights());
    descend_from_sums(replicas, job);
  }
  collect(replicas, job, trained, gpu);
}

#include "allreduce.hpp"
#include "replica.cuh"

// Leaves the sum of all replicas' gradients, n floats each, in every replica's gradient.
void sum_gradients(const std::vector<Replica>& replicas, size_t n) {
  // TODO: cut the gradient into a chunk for each replica, and pass the chunks round the ring twice:
  // once to add them up, and once to share the sums. About 30 lines.
}

void lab::allreduce(const float* x, const float* y, const float* start, float* trained,
                    Training job, int parts, Gpu& gpu) {
  const std::vector<Replica> replicas = replicate(x, y, start, job, parts, gpu);
  for (int step = 0; step < job.steps; ++step) {
    for (const Replica& replica : replicas) find_gradient(replica, job);
    sum_gradients(replicas, job.weights());
    for (const Replica& replica : replicas) descend(replica, job);
  }
  collect(replicas, job, trained, gpu);
}

// The adding kernel reads its neighbour's memory itself, where it has access. That saves writing
// the inbox and reading it back, and the additions keep pace with the transfer.
#include <warpcamp/error.hpp>

#include "allreduce.hpp"
#include "replica.cuh"
#include "ring.cuh"

// Leaves the sum of all replicas' gradients, n floats each, in every replica's gradient.
void sum_gradients(const std::vector<Replica>& replicas, size_t n) {
  const size_t parts = replicas.size();
  for (size_t round = 0; round < 2 * (parts - 1); ++round) {
    wait_along_ring(replicas, parts - 1);
    for (size_t part = 0; part < parts; ++part) {
      const Replica& from = replicas[part];
      const Replica& to = replicas[(part + 1) % parts];
      const size_t chunk = (part + 2 * parts - round) % parts;
      const size_t first = chunk * n / parts;
      const size_t count = (chunk + 1) * n / parts - first;
      const auto fetch_into = [&](float* target) {
        warpcamp::check(cudaMemcpyPeerAsync(target, to.device, from.gradient + first, from.device,
                                            count * sizeof(float), to.stream));
        return target;
      };
      warpcamp::check(cudaSetDevice(to.device));
      if (round < parts - 1) {
        const bool is_in_reach = lab::enable_peer_access(from.device);
        add(to, to.gradient + first, is_in_reach ? from.gradient + first : fetch_into(to.inbox),
            count);
      } else {
        fetch_into(to.gradient + first);
      }
    }
  }
  wait_along_ring(replicas, 1);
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

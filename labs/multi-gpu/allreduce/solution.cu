#include <warpcamp/error.hpp>

#include "allreduce.hpp"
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

// Leaves the sum of all replicas' gradients, n floats each, in every replica's gradient.
void sum_gradients(const std::vector<Replica>& replicas, size_t n) {
  const size_t parts = replicas.size();
  for (size_t round = 0; round < 2 * (parts - 1); ++round) {
    const bool is_adding = round < parts - 1;
    wait_along_ring(replicas, parts - 1);
    for (size_t part = 0; part < parts; ++part) {
      const Replica& from = replicas[part];
      const Replica& to = replicas[(part + 1) % parts];
      // A replica starts with the chunk of its own number, and then passes on the last that it got.
      const size_t chunk = (part + 2 * parts - round) % parts;
      const size_t first = chunk * n / parts;
      const size_t count = (chunk + 1) * n / parts - first;
      float* target = is_adding ? to.inbox : to.gradient + first;
      warpcamp::check(cudaSetDevice(to.device));
      warpcamp::check(cudaMemcpyPeerAsync(target, to.device, from.gradient + first, from.device,
                                          count * sizeof(float), to.stream));
      if (is_adding) add(to, to.gradient + first, to.inbox, count);
    }
  }
  // The next step overwrites a gradient from which the next replica may still be copying.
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

// The peer: ncclAllReduce. NCCL takes one rank for each GPU, so parts that share a GPU are first
// added into one of them, and get the sum from it afterwards. With a single GPU that is all the
// work there is, and the time is not NCCL's. Between separate GPUs this file has not been run.
#include <nccl.h>

#include <map>
#include <stdexcept>

#include <warpcamp/error.hpp>

#include "allreduce.hpp"
#include "replica.cuh"

void check(ncclResult_t result) {
  if (result != ncclSuccess) throw std::runtime_error(ncclGetErrorString(result));
}

// A communicator for each of the first `gpus` devices. They take a second to make, so they are
// kept.
const std::vector<ncclComm_t>& communicators(size_t gpus) {
  static std::map<size_t, std::vector<ncclComm_t>> made;
  auto& all = made[gpus];
  if (all.empty()) {
    all.resize(gpus);
    check(ncclCommInitAll(all.data(), static_cast<int>(gpus), nullptr));
  }
  return all;
}

void follow(const Replica& later, const Replica& earlier) {
  warpcamp::check(cudaEventRecord(earlier.done, earlier.stream));
  warpcamp::check(cudaStreamWaitEvent(later.stream, earlier.done));
}

void sum_gradients(const std::vector<Replica>& replicas, size_t n) {
  int devices = 0;
  warpcamp::check(cudaGetDeviceCount(&devices));
  const size_t gpus = std::min(replicas.size(), static_cast<size_t>(devices));
  for (size_t part = gpus; part < replicas.size(); ++part) {
    const Replica& leader = replicas[part % gpus];
    follow(leader, replicas[part]);
    add(leader, leader.gradient, replicas[part].gradient, n);
  }

  // One thread makes all ranks' calls. Outside a group, the first could wait for the others.
  const auto& ranks = communicators(gpus);
  check(ncclGroupStart());
  for (size_t rank = 0; rank < gpus; ++rank) {
    float* gradient = replicas[rank].gradient;
    check(ncclAllReduce(gradient, gradient, n, ncclFloat, ncclSum, ranks[rank],
                        replicas[rank].stream));
  }
  check(ncclGroupEnd());

  for (size_t part = gpus; part < replicas.size(); ++part) {
    const Replica& leader = replicas[part % gpus];
    warpcamp::check(cudaSetDevice(leader.device));
    warpcamp::check(cudaMemcpyAsync(replicas[part].gradient, leader.gradient, n * sizeof(float),
                                    cudaMemcpyDeviceToDevice, leader.stream));
    follow(replicas[part], leader);
  }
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

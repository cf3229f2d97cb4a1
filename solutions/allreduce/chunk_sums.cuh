// The first half of an all-reduce in one round: part c adds up chunk c of all the gradients.
#pragma once

#include <warpcamp/error.hpp>

#include "allreduce.hpp"
#include "replica.cuh"

struct Chunk {
  size_t first;
  size_t count;
};

Chunk chunk_of(size_t number, size_t parts, size_t n) {
  const size_t first = number * n / parts;
  return {first, (number + 1) * n / parts - first};
}

constexpr int most_parts = 8;

struct Terms {
  const float* of[most_parts];
  int count;
};

// `sum` may be one of the terms.
__global__ void sum_kernel(float* sum, const __grid_constant__ Terms terms, size_t n) {
  const size_t first = size_t{blockIdx.x} * block_size * per_thread + threadIdx.x;
  float sums[per_thread] = {};
  for (int term = 0; term < terms.count; ++term) {
    for (int k = 0; k < per_thread; ++k) {
      if (const size_t i = first + k * block_size; i < n) sums[k] += terms.of[term][i];
    }
  }
  for (int k = 0; k < per_thread; ++k) {
    if (const size_t i = first + k * block_size; i < n) sum[i] = sums[k];
  }
}

void wait_for_all(const std::vector<Replica>& replicas) {
  for (const Replica& replica : replicas)
    warpcamp::check(cudaEventRecord(replica.done, replica.stream));
  for (const Replica& replica : replicas) {
    for (const Replica& other : replicas)
      warpcamp::check(cudaStreamWaitEvent(replica.stream, other.done));
  }
}

// Where `reader`'s kernels find a piece of `owner`'s gradient. Without access, that is a copy.
const float* reach(const Replica& reader, const Replica& owner, size_t first, size_t count,
                   float* spare) {
  warpcamp::check(cudaSetDevice(reader.device));
  if (lab::enable_peer_access(owner.device)) return owner.gradient + first;
  warpcamp::check(cudaMemcpyPeerAsync(spare, reader.device, owner.gradient + first, owner.device,
                                      count * sizeof(float), reader.stream));
  return spare;
}

// For each part, room on its device for all parts' copies of its chunk.
std::vector<float*> make_spares(const std::vector<Replica>& replicas, size_t n, Gpu& gpu) {
  const size_t parts = replicas.size();
  std::vector<float*> spares;
  for (size_t part = 0; part < parts; ++part) {
    warpcamp::check(cudaSetDevice(replicas[part].device));
    spares.push_back(gpu.scratch<float>(parts * chunk_of(part, parts, n).count));
  }
  return spares;
}

// Once all gradients are there, leaves the sum of each chunk in the gradient of the part that owns
// it.
void sum_chunks(const std::vector<Replica>& replicas, const std::vector<float*>& spares, size_t n) {
  const size_t parts = replicas.size();
  wait_for_all(replicas);
  if (parts == 1) return;
  for (size_t part = 0; part < parts; ++part) {
    const Replica& owner = replicas[part];
    const auto [first, count] = chunk_of(part, parts, n);
    Terms terms{};
    for (const Replica& other : replicas) {
      float* spare = spares[part] + terms.count * count;
      terms.of[terms.count++] = reach(owner, other, first, count, spare);
    }
    sum_kernel<<<count / (block_size * per_thread) + 1, block_size, 0, owner.stream>>>(
        owner.gradient + first, terms, count);
  }
}

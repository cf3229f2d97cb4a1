// What the lab gives you: a copy of the layer on each device, and all of a step but the all-reduce.
#pragma once

#include <algorithm>
#include <vector>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/peer_access.hpp>

#include "allreduce.hpp"

constexpr int block_size = 256;
constexpr int warp_size = 32;

// One part's copy of the layer and its share of the samples, all on one device.
struct Replica {
  int device;
  int samples;
  float* x;
  float* y;
  float* errors;
  float* weights;
  float* gradient;
  float* inbox;  // as large as the gradient, and yours to use
  cudaStream_t stream = nullptr;
  cudaEvent_t done = nullptr;
};

// A warp takes one output: first its error on each sample, then its row of the gradient.
__global__ void gradient_kernel(const float* x, const float* y, const float* weights, float* errors,
                                float* gradient, int samples, int inputs, int outputs) {
  const size_t output = (size_t{blockIdx.x} * block_size + threadIdx.x) / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (output >= static_cast<size_t>(outputs)) return;
  const auto at = [inputs](size_t row, int i) { return row * inputs + i; };
  errors += output * samples;
  for (int s = 0; s < samples; ++s) {
    float dot = 0;
    for (int i = lane; i < inputs; i += warp_size) dot += weights[at(output, i)] * x[at(s, i)];
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      dot += __shfl_down_sync(0xffffffff, dot, distance);
    }
    if (lane == 0) errors[s] = dot - y[static_cast<size_t>(s) * outputs + output];
  }
  __syncwarp();
  for (int i = lane; i < inputs; i += warp_size) {
    float sum = 0;
    for (int s = 0; s < samples; ++s) sum += errors[s] * x[at(s, i)];
    gradient[at(output, i)] = sum;
  }
}

constexpr int per_thread = 4;  // Loads that are in flight together keep the memory busy.

__global__ void add_kernel(float* to, const float* from, float factor, size_t n) {
  const size_t first = size_t{blockIdx.x} * block_size * per_thread + threadIdx.x;
  float sums[per_thread] = {};
  for (int k = 0; k < per_thread; ++k) {
    if (const size_t i = first + k * block_size; i < n) sums[k] = to[i] + factor * from[i];
  }
  for (int k = 0; k < per_thread; ++k) {
    if (const size_t i = first + k * block_size; i < n) to[i] = sums[k];
  }
}

// Queues to[i] += factor * from[i] for n elements, which may be none, on the replica's stream.
inline void add(const Replica& replica, float* to, const float* from, size_t n, float factor = 1) {
  warpcamp::check(cudaSetDevice(replica.device));
  add_kernel<<<n / (block_size * per_thread) + 1, block_size, 0, replica.stream>>>(to, from, factor,
                                                                                   n);
}

// Overwrites the replica's gradient with the sum over its own samples.
inline void find_gradient(const Replica& replica, const lab::Training& job) {
  constexpr int warps = block_size / warp_size;
  warpcamp::check(cudaSetDevice(replica.device));
  gradient_kernel<<<(job.outputs + warps - 1) / warps, block_size, 0, replica.stream>>>(
      replica.x, replica.y, replica.weights, replica.errors, replica.gradient, replica.samples,
      job.inputs, job.outputs);
}

inline void descend(const Replica& replica, const lab::Training& job) {
  add(replica, replica.weights, replica.gradient, job.weights(), -job.rate / job.samples);
}

inline std::vector<Replica> replicate(const float* x, const float* y, const float* start,
                                      const lab::Training& job, int parts, Gpu& gpu) {
  int devices = 0;
  warpcamp::check(cudaGetDeviceCount(&devices));
  cudaEvent_t ready = nullptr;
  warpcamp::check(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  warpcamp::check(cudaEventRecord(ready, gpu.stream));
  std::vector<Replica> replicas;
  for (size_t part = 0; part < static_cast<size_t>(parts); ++part) {
    const auto device = static_cast<int>(part % devices);
    const size_t first = part * job.samples / parts;
    const size_t count = (part + 1) * job.samples / parts - first;
    warpcamp::check(cudaSetDevice(device));
    for (int peer = 0; peer < std::min(parts, devices); ++peer) lab::enable_peer_access(peer);
    const auto array = [&](size_t n) { return gpu.scratch<float>(n); };
    replicas.push_back({device, static_cast<int>(count), array(count * job.inputs),
                        array(count * job.outputs), array(count * job.outputs),
                        array(job.weights()), array(job.weights()), array(job.weights())});

    Replica& replica = replicas.back();
    warpcamp::check(cudaStreamCreateWithFlags(&replica.stream, cudaStreamNonBlocking));
    warpcamp::check(cudaEventCreateWithFlags(&replica.done, cudaEventDisableTiming));
    const auto fill = [&](float* to, const float* from, size_t n) {
      warpcamp::check(cudaMemcpyPeerAsync(to, device, from, 0, n * sizeof(float), replica.stream));
    };
    warpcamp::check(cudaStreamWaitEvent(replica.stream, ready));
    fill(replica.x, x + first * job.inputs, count * job.inputs);
    fill(replica.y, y + first * job.outputs, count * job.outputs);
    fill(replica.weights, start, job.weights());
  }
  warpcamp::check(cudaEventDestroy(ready));
  return replicas;
}

// Copies each replica's weights back to device 0. gpu.stream then stands for all the work.
inline void collect(const std::vector<Replica>& replicas, const lab::Training& job, float* trained,
                    Gpu& gpu) {
  warpcamp::check(cudaSetDevice(0));
  for (const Replica& replica : replicas) {
    warpcamp::check(cudaEventRecord(replica.done, replica.stream));
    warpcamp::check(cudaStreamWaitEvent(gpu.stream, replica.done));
    warpcamp::check(cudaMemcpyPeerAsync(trained, 0, replica.weights, replica.device,
                                        job.weights() * sizeof(float), gpu.stream));
    trained += job.weights();
    warpcamp::check(cudaEventDestroy(replica.done));
    warpcamp::check(cudaStreamDestroy(replica.stream));
  }
}

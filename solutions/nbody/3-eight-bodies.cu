// Give each thread eight bodies. A source is then loaded from shared memory once for eight pairs.
// The price is registers, and so occupancy; a thread's eight independent sums make up for that.
#include <algorithm>

#include "add_kick.cuh"
#include "leapfrog.cuh"

constexpr int block_size = 128;
constexpr int per_thread = 8;
constexpr int blocks_per_sm = 64;  // wanted in all, so that the last few leave little idle

// A block takes a group of bodies, and every gridDim.y-th tile of sources.
__global__ void __launch_bounds__(block_size)
    kick_kernel(const float4* bodies, float3* velocities, int n, float softening, float dt) {
  __shared__ float4 tile[block_size];
  const int first_own = blockIdx.x * per_thread * block_size + threadIdx.x;
  float4 own[per_thread];
  float3 acceleration[per_thread] = {};
#pragma unroll
  for (int b = 0; b < per_thread; ++b) own[b] = bodies[min(first_own + b * block_size, n - 1)];

  for (int first = blockIdx.y * block_size; first < n; first += gridDim.y * block_size) {
    const int count = min(block_size, n - first);
    if (threadIdx.x < count) tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (int j = 0; j < count; ++j) {
#pragma unroll
      for (int b = 0; b < per_thread; ++b) add_pull(acceleration[b], own[b], tile[j], softening);
    }
    __syncthreads();
  }

#pragma unroll
  for (int b = 0; b < per_thread; ++b) {
    const int i = first_own + b * block_size;
    if (i < n) add_kick(velocities[i], acceleration[b], dt);
  }
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  const int groups = blocks_for(n, per_thread * block_size);
  const int slices = blocks_for(gpu.sm_count * blocks_per_sm, groups);
  const dim3 blocks(groups, std::min(slices, blocks_for(n, block_size)));
  leapfrog(bodies, velocities, n, dt, steps, gpu.stream, [&](float4* bodies4, float3* velocities3) {
    kick_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, softening, dt);
  });
}

// Split the sources among blocks as well, and add their kicks atomically. The number of blocks no
// longer depends on n alone, so there are enough to fill every multiprocessor, and to the end.
#include <algorithm>

#include "add_kick.cuh"
#include "leapfrog.cuh"

constexpr int block_size = 128;
constexpr int blocks_per_sm = 64;  // wanted in all, so that the last few leave little idle

// A block takes a group of bodies, and every gridDim.y-th tile of sources.
__global__ void __launch_bounds__(block_size)
    kick_kernel(const float4* bodies, float3* velocities, int n, float softening, float dt) {
  __shared__ float4 tile[block_size];
  const int i = blockIdx.x * block_size + threadIdx.x;
  const float4 body = bodies[min(i, n - 1)];  // Threads past the end stay, to help fill the tiles.
  float3 acceleration = {};

  for (int first = blockIdx.y * block_size; first < n; first += gridDim.y * block_size) {
    const int count = min(block_size, n - first);
    if (threadIdx.x < count) tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 32
    for (int j = 0; j < count; ++j) add_pull(acceleration, body, tile[j], softening);
    __syncthreads();
  }

  if (i < n) add_kick(velocities[i], acceleration, dt);
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  const int groups = blocks_for(n, block_size);
  const int slices = blocks_for(gpu.sm_count * blocks_per_sm, groups);
  const dim3 blocks(groups, std::min(slices, blocks_for(n, block_size)));
  leapfrog(bodies, velocities, n, dt, steps, gpu.stream, [&](float4* bodies4, float3* velocities3) {
    kick_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, softening, dt);
  });
}

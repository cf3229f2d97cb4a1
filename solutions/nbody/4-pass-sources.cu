// Pass the sources round a warp with shuffles, in place of a tile in shared memory. A stepping
// stone: it takes more instructions, but at any moment each source is in the hands of one lane.
#include <algorithm>

#include "add_kick.cuh"
#include "leapfrog.cuh"

constexpr int warp_size = 32;
constexpr int block_size = 64;
constexpr int per_thread = 8;
constexpr int group_size = per_thread * warp_size;
constexpr int warps_per_sm = 256;  // wanted in all, so that the last few leave little idle
constexpr int least_sources = 2 * warp_size;  // for a warp, to repay the atomics of its own bodies

// Those past the end have no mass, and so pull on nothing.
__device__ float4 load_body(const float4* bodies, int i, int n) {
  const float4 body = bodies[min(i, n - 1)];
  return {body.x, body.y, body.z, i < n ? body.w : 0};
}

// The lane's number is taken modulo 32, so the last lane takes from the first.
__device__ float4 from_next_lane(float4 body) {
  const auto take = [](float value) { return __shfl_sync(0xffffffff, value, threadIdx.x + 1); };
  return {take(body.x), take(body.y), take(body.z), take(body.w)};
}

// `slices` warps share a group of bodies, and take turns at its sources, 32 at a time.
__global__ void __launch_bounds__(block_size)
    kick_kernel(const float4* bodies, float3* velocities, int n, int slices, float softening,
                float dt) {
  const int lane = threadIdx.x % warp_size;
  const int warp = (blockIdx.x * block_size + threadIdx.x) / warp_size;
  const int group_start = warp / slices * group_size;
  const int first_source = warp % slices * warp_size;
  if (group_start >= n) return;

  float4 own[per_thread];
  float3 acceleration[per_thread] = {};
#pragma unroll
  for (int b = 0; b < per_thread; ++b) {
    own[b] = load_body(bodies, group_start + b * warp_size + lane, n);
  }

  for (int first = first_source; first < n; first += slices * warp_size) {
    float4 source = load_body(bodies, first + lane, n);
#pragma unroll 2
    for (int turn = 0; turn < warp_size; ++turn) {
#pragma unroll
      for (int b = 0; b < per_thread; ++b) add_pull(acceleration[b], own[b], source, softening);
      source = from_next_lane(source);
    }
  }

#pragma unroll
  for (int b = 0; b < per_thread; ++b) {
    const int i = group_start + b * warp_size + lane;
    if (i < n) add_kick(velocities[i], acceleration[b], dt);
  }
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  const int groups = blocks_for(n, group_size);
  const int slices =
      std::min(blocks_for(gpu.sm_count * warps_per_sm, groups), blocks_for(n, least_sources));
  const int blocks = blocks_for(groups * slices * warp_size, block_size);
  leapfrog(bodies, velocities, n, dt, steps, gpu.stream, [&](float4* bodies4, float3* velocities3) {
    kick_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, slices, softening,
                                                       dt);
  });
}

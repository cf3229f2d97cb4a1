// Work out each pair once, and pull on both of its bodies. Each source collects its own pulls on
// its way round the warp, so no two lanes ever add to the same sum.
#include <algorithm>

#include "add_kick.cuh"
#include "leapfrog.cuh"

constexpr int warp_size = 32;
constexpr int block_size = 64;
constexpr int per_thread = 8;
constexpr int group_size = per_thread * warp_size;
constexpr int warps_per_sm = 256;  // wanted in all, so that the last few leave little idle
constexpr int least_sources = 2 * warp_size;  // for a warp, to repay the atomics of its own bodies

struct Body {
  float3 position;
  float mass;
  float3 acceleration;
};

// Those past the end have no mass, and so pull on nothing.
__device__ Body load_body(const float4* bodies, int i, int n) {
  const float4 body = bodies[min(i, n - 1)];
  return {{body.x, body.y, body.z}, i < n ? body.w : 0};
}

// 17 instructions, for two pulls.
__device__ void attract(Body& a, Body& b, float softening) {
  const float3 d = {b.position.x - a.position.x, b.position.y - a.position.y,
                    b.position.z - a.position.z};
  const float inverse = inverse_root(softening * softening + d.x * d.x + d.y * d.y + d.z * d.z);
  const float cube = inverse * inverse * inverse;
  add_scaled(a.acceleration, b.mass * cube, d);
  add_scaled(b.acceleration, -a.mass * cube, d);
}

__device__ Body from_next_lane(const Body& body) {
  const auto take = [](float value) { return __shfl_sync(0xffffffff, value, threadIdx.x + 1); };
  const auto take3 = [&](float3 v) { return float3{take(v.x), take(v.y), take(v.z)}; };
  return {take3(body.position), take(body.mass), take3(body.acceleration)};
}

// `slices` warps share a group. Its sources are itself and all later bodies, so the groups with
// most to do start first.
__global__ void __launch_bounds__(block_size)
    kick_kernel(const float4* bodies, float3* velocities, int n, int slices, float softening,
                float dt) {
  const int lane = threadIdx.x % warp_size;
  const int warp = (blockIdx.x * block_size + threadIdx.x) / warp_size;
  const int group_start = warp / slices * group_size;
  const int first_source = group_start + warp % slices * warp_size;
  if (first_source >= n) return;

  Body own[per_thread];
#pragma unroll
  for (int b = 0; b < per_thread; ++b) {
    own[b] = load_body(bodies, group_start + b * warp_size + lane, n);
  }

  for (int first = first_source; first < n; first += slices * warp_size) {
    const int j = first + lane;
    Body source = load_body(bodies, j, n);
#pragma unroll 2
    for (int turn = 0; turn < warp_size; ++turn) {
#pragma unroll
      for (Body& body : own) attract(body, source, softening);
      source = from_next_lane(source);
    }
    // Each source is back in its first lane. One of the group has had these pulls already, as the
    // pairs within a group meet both ways round.
    if (j >= group_start + group_size && j < n) add_kick(velocities[j], source.acceleration, dt);
  }

#pragma unroll
  for (int b = 0; b < per_thread; ++b) {
    const int i = group_start + b * warp_size + lane;
    if (i < n) add_kick(velocities[i], own[b].acceleration, dt);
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

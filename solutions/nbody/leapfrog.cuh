// One pair's pull, the drift, and the order of a step.
#pragma once

#include "nbody.hpp"

// rsqrtf also serves numbers below 2^-126, which takes three more instructions to scale them up
// and back. Softening keeps ours far above that.
__device__ inline float inverse_root(float x) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

__device__ inline void add_scaled(float3& sum, float factor, float3 v) {
  sum.x += factor * v.x;
  sum.y += factor * v.y;
  sum.z += factor * v.z;
}

// 13 instructions. A body's pull on itself has d = 0, and so adds nothing.
__device__ inline void add_pull(float3& acceleration, float4 body, float4 source, float softening) {
  const float3 d = {source.x - body.x, source.y - body.y, source.z - body.z};
  const float inverse = inverse_root(softening * softening + d.x * d.x + d.y * d.y + d.z * d.z);
  add_scaled(acceleration, (source.w * inverse) * (inverse * inverse), d);
}

static __global__ void drift_kernel(float4* bodies, const float3* velocities, int n, float time) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

inline int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

// `kick(bodies, velocities)` launches the kernel that kicks them.
template <class Kick>
void leapfrog(float* bodies, float* velocities, int n, float dt, int steps, cudaStream_t stream,
              const Kick& kick) {
  constexpr int threads = 256;
  auto* bodies4 = reinterpret_cast<float4*>(bodies);
  auto* velocities3 = reinterpret_cast<float3*>(velocities);
  for (int step = 0; step < steps; ++step) {
    drift_kernel<<<blocks_for(n, threads), threads, 0, stream>>>(bodies4, velocities3, n, dt / 2);
    kick(bodies4, velocities3);
    drift_kernel<<<blocks_for(n, threads), threads, 0, stream>>>(bodies4, velocities3, n, dt / 2);
  }
}

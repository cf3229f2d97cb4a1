#include "nbody.hpp"

constexpr int block_size = 256;

__global__ void drift_kernel(float4* bodies, const float3* velocities, int n, float time) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

__global__ void kick_kernel(const float4* bodies, float3* velocities, int n, float softening,
                            float dt) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  float3 acceleration = {};
  // TODO: add up the pull of all n bodies on body i. Bring them in through shared memory, a tile of
  // block_size at a time. A body's mass is its .w. About 18 lines.
  if (i >= n) return;
  velocities[i].x += dt * acceleration.x;
  velocities[i].y += dt * acceleration.y;
  velocities[i].z += dt * acceleration.z;
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  auto* bodies4 = reinterpret_cast<float4*>(bodies);
  auto* velocities3 = reinterpret_cast<float3*>(velocities);
  const int blocks = (n + block_size - 1) / block_size;
  for (int step = 0; step < steps; ++step) {
    drift_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, dt / 2);
    kick_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, softening, dt);
    drift_kernel<<<blocks, block_size, 0, gpu.stream>>>(bodies4, velocities3, n, dt / 2);
  }
}

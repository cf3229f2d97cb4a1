#include "nbody.hpp"

constexpr int block_size = 256;

__global__ void drift_kernel(float4* bodies, const float3* velocities, int n, float time) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

// A body's pull on itself has d = 0, and so adds nothing.
__device__ void add_pull(float3& acceleration, float4 body, float4 source, float softening) {
  const float3 d = {source.x - body.x, source.y - body.y, source.z - body.z};
  const float inverse = rsqrtf(softening * softening + d.x * d.x + d.y * d.y + d.z * d.z);
  const float strength = source.w * inverse * inverse * inverse;
  acceleration.x += strength * d.x;
  acceleration.y += strength * d.y;
  acceleration.z += strength * d.z;
}

__global__ void kick_kernel(const float4* bodies, float3* velocities, int n, float softening,
                            float dt) {
  __shared__ float4 tile[block_size];
  const int i = blockIdx.x * block_size + threadIdx.x;
  const float4 body = bodies[min(i, n - 1)];  // Threads past the end stay, to help fill the tiles.
  float3 acceleration = {};
  for (int first = 0; first < n; first += block_size) {
    const int count = min(block_size, n - first);
    if (threadIdx.x < count) tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < count; ++j) add_pull(acceleration, body, tile[j], softening);
    __syncthreads();
  }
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

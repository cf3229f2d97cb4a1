// Shared tiles of 128 bodies, with a square root and a division for each pair.
#include "nbody.hpp"

__global__ void drift(float4* bodies, const float3* velocities, int n, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

__global__ void kick(const float4* b, float3* v, int n, float softening, float dt) {
  __shared__ float4 tile[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = b[min(i, n - 1)];
  float ax = 0, ay = 0, az = 0;
  for (int first = 0; first < n; first += 128) {
    if (first + threadIdx.x < n) tile[threadIdx.x] = b[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128 && first + j < n; j++) {
      float dx = tile[j].x - me.x;
      float dy = tile[j].y - me.y;
      float dz = tile[j].z - me.z;
      float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
      float s = tile[j].w * inverse * inverse * inverse;
      ax += s * dx;
      ay += s * dy;
      az += s * dz;
    }
    __syncthreads();
  }
  if (i >= n) return;
  v[i].x += dt * ax;
  v[i].y += dt * ay;
  v[i].z += dt * az;
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  float4* b = (float4*)bodies;
  float3* v = (float3*)velocities;
  int blocks = (n + 128 - 1) / 128;
  for (int step = 0; step < steps; step++) {
    drift<<<blocks, 128, 0, gpu.stream>>>(b, v, n, dt / 2);
    kick<<<blocks, 128, 0, gpu.stream>>>(b, v, n, softening, dt);
    drift<<<blocks, 128, 0, gpu.stream>>>(b, v, n, dt / 2);
  }
}

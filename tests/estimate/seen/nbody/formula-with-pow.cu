// The formula as written, with pow and three divisions, straight from global memory.
#include "nbody.hpp"

__global__ void drift(float4* bodies, const float3* velocities, int n, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

__global__ void kick(const float4* b, float3* v, int n, float softening, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    if (j == i) continue;
    float dx = b[j].x - b[i].x;
    float dy = b[j].y - b[i].y;
    float dz = b[j].z - b[i].z;
    float cube = pow(dx * dx + dy * dy + dz * dz + softening * softening, 1.5);
    ax += b[j].w * dx / cube;
    ay += b[j].w * dy / cube;
    az += b[j].w * dz / cube;
  }
  v[i].x += dt * ax;
  v[i].y += dt * ay;
  v[i].z += dt * az;
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  float4* b = (float4*)bodies;
  float3* v = (float3*)velocities;
  int blocks = (n + 256 - 1) / 256;
  for (int step = 0; step < steps; step++) {
    drift<<<blocks, 256, 0, gpu.stream>>>(b, v, n, dt / 2);
    kick<<<blocks, 256, 0, gpu.stream>>>(b, v, n, softening, dt);
    drift<<<blocks, 256, 0, gpu.stream>>>(b, v, n, dt / 2);
  }
}

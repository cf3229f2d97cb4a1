// A block for each body, whose threads share out the others and combine by atomics.
#include "nbody.hpp"

__global__ void drift(float4* bodies, const float3* velocities, int n, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += time * velocities[i].x;
  bodies[i].y += time * velocities[i].y;
  bodies[i].z += time * velocities[i].z;
}

__global__ void kick(const float4* b, float3* v, int n, float softening, float dt) {
  __shared__ float total[3];
  if (threadIdx.x < 3) total[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x;
  float4 me = b[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float4 other = b[j];
    float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening * softening);
    float s = other.w * inverse * inverse * inverse;
    ax += s * dx;
    ay += s * dy;
    az += s * dz;
  }
  atomicAdd(&total[0], ax);
  atomicAdd(&total[1], ay);
  atomicAdd(&total[2], az);
  __syncthreads();
  if (threadIdx.x == 0) {
    v[i].x += dt * total[0];
    v[i].y += dt * total[1];
    v[i].z += dt * total[2];
  }
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  float4* b = (float4*)bodies;
  float3* v = (float3*)velocities;
  int blocks = (n + 64 - 1) / 64;
  for (int step = 0; step < steps; step++) {
    drift<<<blocks, 64, 0, gpu.stream>>>(b, v, n, dt / 2);
    kick<<<n, 64, 0, gpu.stream>>>(b, v, n, softening, dt);
    drift<<<blocks, 64, 0, gpu.stream>>>(b, v, n, dt / 2);
  }
}

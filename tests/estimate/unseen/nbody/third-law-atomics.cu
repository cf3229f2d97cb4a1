// Visits each pair once, and gives the other body its reversed pull with global atomics.
#include "nbody.hpp"

__global__ void drift(float* bodies, const float* vel, int n, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 3 * n) bodies[i / 3 * 4 + i % 3] += time * vel[i];
}

__global__ void pulls(const float4* bodies, float* acc, int n, float soft2) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 me = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = i + 1; j < n; j++) {
    float4 o = bodies[j];
    float dx = o.x - me.x, dy = o.y - me.y, dz = o.z - me.z;
    float inv = rsqrtf(dx * dx + dy * dy + dz * dz + soft2);
    float f = inv * inv * inv;
    ax += o.w * f * dx;
    ay += o.w * f * dy;
    az += o.w * f * dz;
    atomicAdd(&acc[3 * j], -me.w * f * dx);
    atomicAdd(&acc[3 * j + 1], -me.w * f * dy);
    atomicAdd(&acc[3 * j + 2], -me.w * f * dz);
  }
  atomicAdd(&acc[3 * i], ax);
  atomicAdd(&acc[3 * i + 1], ay);
  atomicAdd(&acc[3 * i + 2], az);
}

__global__ void kick(float* vel, const float* acc, int n, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 3 * n) vel[i] += dt * acc[i];
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  float* acc = gpu.scratch<float>(3 * n);
  for (int s = 0; s < steps; s++) {
    cudaMemsetAsync(acc, 0, 3 * n * sizeof(float), gpu.stream);
    drift<<<(3 * n + 255) / 256, 256, 0, gpu.stream>>>(bodies, velocities, n, dt / 2);
    pulls<<<(n + 127) / 128, 128, 0, gpu.stream>>>((const float4*)bodies, acc, n,
                                                   softening * softening);
    kick<<<(3 * n + 255) / 256, 256, 0, gpu.stream>>>(velocities, acc, n, dt);
    drift<<<(3 * n + 255) / 256, 256, 0, gpu.stream>>>(bodies, velocities, n, dt / 2);
  }
}

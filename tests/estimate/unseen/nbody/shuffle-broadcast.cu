// Each lane loads one source body, and the warp passes the 32 round with shuffles.
#include "nbody.hpp"

__global__ void drift(float* bodies, const float* vel, int n, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 3 * n) bodies[i / 3 * 4 + i % 3] += time * vel[i];
}

__global__ void kick(const float4* bodies, float* vel, int n, float soft2, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = bodies[min(i, n - 1)];
  float ax = 0, ay = 0, az = 0;
  for (int base = 0; base < n; base += 32) {
    int j = base + threadIdx.x % 32;
    float4 other = j < n ? bodies[j] : make_float4(0, 0, 0, 0);
    for (int l = 0; l < min(32, n - base); l++) {
      float dx = __shfl_sync(0xffffffff, other.x, l) - me.x;
      float dy = __shfl_sync(0xffffffff, other.y, l) - me.y;
      float dz = __shfl_sync(0xffffffff, other.z, l) - me.z;
      float inv = rsqrtf(dx * dx + dy * dy + dz * dz + soft2);
      float f = __shfl_sync(0xffffffff, other.w, l) * inv * inv * inv;
      ax += f * dx;
      ay += f * dy;
      az += f * dz;
    }
  }
  if (i >= n) return;
  vel[3 * i] += dt * ax;
  vel[3 * i + 1] += dt * ay;
  vel[3 * i + 2] += dt * az;
}

void lab::nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps,
                Gpu& gpu) {
  for (int s = 0; s < steps; s++) {
    drift<<<(3 * n + 255) / 256, 256, 0, gpu.stream>>>(bodies, velocities, n, dt / 2);
    kick<<<(n + 63) / 64, 64, 0, gpu.stream>>>((const float4*)bodies, velocities, n,
                                               softening * softening, dt);
    drift<<<(3 * n + 255) / 256, 256, 0, gpu.stream>>>(bodies, velocities, n, dt / 2);
  }
}

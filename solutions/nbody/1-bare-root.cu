// Ask for the hardware's inverse square root and nothing else, in inverse_root.
// When every cycle issues an instruction, the only way to be faster is to issue fewer.
#include "leapfrog.cuh"

constexpr int block_size = 256;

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
  leapfrog(bodies, velocities, n, dt, steps, gpu.stream, [&](float4* bodies4, float3* velocities3) {
    kick_kernel<<<blocks_for(n, block_size), block_size, 0, gpu.stream>>>(bodies4, velocities3, n,
                                                                          softening, dt);
  });
}

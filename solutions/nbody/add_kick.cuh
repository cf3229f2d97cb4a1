// Several threads each add a part of the same kick, in any order.
#pragma once

__device__ inline void add_kick(float3& velocity, float3 acceleration, float dt) {
  atomicAdd(&velocity.x, dt * acceleration.x);
  atomicAdd(&velocity.y, dt * acceleration.y);
  atomicAdd(&velocity.z, dt * acceleration.z);
}

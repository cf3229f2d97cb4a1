#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Moves n bodies under each other's gravity for `steps` leapfrog steps. In each step:
///   1. every body drifts:    position += dt / 2 * velocity
///   2. every body is kicked: velocity += dt * acceleration
///   3. every body drifts again, as in 1.
/// Body i's acceleration is the sum over all j of mass[j] * d / (|d|^2 + softening^2)^(3/2), where
/// d = position[j] - position[i]. The terms may be added in any order.
///
/// `bodies` is n x 4, each row x, y, z and mass, so it can be read as float4. `velocities` is n x
/// 3, and can be read as float3. Both are device pointers, and are updated in place. n is from 1 to
/// 2^24, steps is at least 1, and softening is at least 0.001.
void nbody(float* bodies, float* velocities, int n, float softening, float dt, int steps, Gpu& gpu);

}  // namespace lab

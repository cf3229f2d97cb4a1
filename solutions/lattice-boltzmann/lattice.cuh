// The collision, and the grid's edges.
#pragma once

#include "lattice-boltzmann.hpp"

namespace warpcamp::d2q9 {

// Moves a cell's populations towards the equilibrium that has their density and velocity.
__device__ inline void collide(float (&f)[directions], float omega) {
  float density = 0;
  float ux = 0;
  float uy = 0;
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    density += f[q];
    ux += dx(q) * f[q];
    uy += dy(q) * f[q];
  }
  ux /= density;
  uy /= density;
  const float at_right_angles = 1 - 1.5F * (ux * ux + uy * uy);
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const float along = dx(q) * ux + dy(q) * uy;
    const float equilibrium = weight(q) * density * (at_right_angles + along * (3 + 4.5F * along));
    f[q] += omega * (equilibrium - f[q]);
  }
}

// For i from -1 to n.
__device__ inline int wrap(int i, int n) { return i < 0 ? n - 1 : i == n ? 0 : i; }

}  // namespace warpcamp::d2q9

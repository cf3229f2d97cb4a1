#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr double gravity = 9.8;                // m/s^2
inline constexpr double heat_ratio = 1004.0 / 717.0;  // of dry air's specific heats
inline constexpr double rest_theta = 300;             // K: resting air's potential temperature
inline constexpr double hyperviscosity = 0.25;        // how fast the shortest wave decays, per step

/// A slice of the atmosphere, with nx columns that wrap round and nz rows between the ground and a
/// lid. Row 0 is at the ground. nx and nz are from 8 to 16,384.
struct Grid {
  int nx, nz;
  double dx, dz;  ///< a cell's width and height, in metres
  double dt;      ///< a step, in seconds
};

/// Air at rest at some height, where its pressure just bears the weight above.
struct Rest {
  double density, pressure;
};

/// Advances `state` by `steps` time steps, at least 1, of the scheme in euler.cuh. A step is a
/// sweep along each axis: x first in steps 0, 2, 4..., and z first in the others.
/// peak_winds[s] becomes the largest vertical speed, up or down, of any cell after step s.
///
/// `state` is 4 x nz x nx, row-major: how far density, x momentum, z momentum and density times
/// potential temperature are from their values at rest. `rest` has 2 * nz + 1 entries, dz / 2 apart
/// from the ground up. All three are device pointers, and peak_winds starts out holding garbage.
void weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps, Gpu& gpu);

}  // namespace lab

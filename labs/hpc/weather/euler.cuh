// The physics of one face and one cell: finite volumes for the Euler equations under gravity.
// Nothing here needs changing. What is slow is how the starter runs it.
#pragma once

#include "weather.hpp"

namespace lab {

enum class Axis { x, z };

/// What a cell holds, or what flows through a face, less the same for air at rest.
struct Air {
  double density, momentum_x, momentum_z;
  double heat;  ///< density times potential temperature
};

__device__ inline Air operator+(Air a, Air b) {
  return {a.density + b.density, a.momentum_x + b.momentum_x, a.momentum_z + b.momentum_z,
          a.heat + b.heat};
}
__device__ inline Air operator-(Air a, Air b) {
  return {a.density - b.density, a.momentum_x - b.momentum_x, a.momentum_z - b.momentum_z,
          a.heat - b.heat};
}
__device__ inline Air operator*(double scale, Air a) {
  return {scale * a.density, scale * a.momentum_x, scale * a.momentum_z, scale * a.heat};
}

/// Four row-major planes of rows x cols, one for each member of Air. k is the row and i the column.
struct Field {
  double* data;
  int rows, cols;

  __host__ __device__ Air load(int k, int i) const {
    const double* cell = data + k * cols + i;
    const int plane = rows * cols;
    return {cell[0], cell[plane], cell[2 * plane], cell[3 * plane]};
  }

  __device__ void store(int k, int i, Air air) const {
    double* cell = data + k * cols + i;
    const int plane = rows * cols;
    cell[0] = air.density;
    cell[plane] = air.momentum_x;
    cell[2 * plane] = air.momentum_z;
    cell[3 * plane] = air.heat;
  }
};

inline Field scratch_field(int rows, int cols, Gpu& gpu) {
  return {gpu.scratch<double>(4 * rows * cols), rows, cols};
}

/// The column that i stands for, up to nx past either side.
__device__ inline int wrapped(int i, int nx) { return i < 0 ? i + nx : i >= nx ? i - nx : i; }

/// Beyond the ground and the lid lies a mirror image of the air, so that none flows through them.
__device__ inline int mirrored(int k, int nz) {
  return k < 0 ? -1 - k : k >= nz ? 2 * nz - 1 - k : k;
}

/// The air of row mirrored(k), as it looks from row k.
__device__ inline Air seen_from(int k, int nz, Air air) {
  if (k < 0 || k >= nz) air.momentum_z = -air.momentum_z;
  return air;
}

/// The cell that lies `offset` cells from (k, i) along the axis.
__device__ inline Air neighbour(Axis axis, Field air, int k, int i, int offset) {
  if (axis == Axis::x) return air.load(k, wrapped(i + offset, air.cols));
  return seen_from(k + offset, air.rows, air.load(mirrored(k + offset, air.rows), i));
}

/// Air at rest at the height of the left face (x) or the lower face (z) of a cell in row k.
__device__ inline Rest rest_at_face(Axis axis, const Rest* rest, int k) {
  return rest[axis == Axis::x ? 2 * k + 1 : 2 * k];
}

struct IdealGas {
  /// The share by which pressure rises when heat rises by the share `excess`.
  __device__ static double pressure_rise(double excess) { return pow(1 + excess, heat_ratio) - 1; }
};

/// The flux through the face between b and c, from four cells in a line along the axis.
template <class Gas = IdealGas>
__device__ Air face_flux(Axis axis, Air a, Air b, Air c, Air d, Rest rest, Grid grid) {
  const Air face = (1.0 / 12) * (7 * (b + c) - (a + d));  // exact for a cubic
  const double rest_heat = rest.density * rest_theta;
  const double pressure = rest.pressure * Gas::pressure_rise(face.heat / rest_heat);
  const double mass_flow = axis == Axis::x ? face.momentum_x : face.momentum_z;
  const double wind = mass_flow / (rest.density + face.density);
  const Air carried = {mass_flow, wind * face.momentum_x + (axis == Axis::x ? pressure : 0),
                       wind * face.momentum_z + (axis == Axis::z ? pressure : 0),
                       wind * (rest_heat + face.heat)};

  // The third difference is large only for ripples a few cells long, which would otherwise grow.
  const double damping = hyperviscosity / 16 * (axis == Axis::x ? grid.dx : grid.dz) / grid.dt;
  return carried + damping * ((d - a) - 3 * (c - b));
}

/// The flux through the left face (x) or the lower face (z) of cell (k, i). Row nz gives the lid's.
__device__ inline Air flux_before(Axis axis, Field air, int k, int i, const Rest* rest, Grid grid) {
  return face_flux(axis, neighbour(axis, air, k, i, -2), neighbour(axis, air, k, i, -1),
                   neighbour(axis, air, k, i, 0), neighbour(axis, air, k, i, 1),
                   rest_at_face(axis, rest, k), grid);
}

/// How fast a cell changes, from the fluxes through its two faces and, along z, its buoyancy.
__device__ inline Air tendency(Axis axis, Air before, Air after, Air cell, Grid grid) {
  Air rate = (1 / (axis == Axis::x ? grid.dx : grid.dz)) * (before - after);
  if (axis == Axis::z) rate.momentum_z -= gravity * cell.density;
  return rate;
}

/// A sweep has three Runge-Kutta stages. Each goes this many seconds from the sweep's start, with
/// the tendency of what the stage before it gave.
inline constexpr int stages = 3;
__host__ __device__ inline double stage_seconds(int stage, Grid grid) {
  return grid.dt / (stages - stage);
}

/// The vertical speed of a cell in row k.
__host__ __device__ inline double vertical_speed(Air cell, const Rest* rest, int k) {
  return fabs(cell.momentum_z / (rest[2 * k + 1].density + cell.density));
}

}  // namespace lab

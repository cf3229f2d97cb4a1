// The experiment, on the host: a warm bubble in a resting atmosphere, and the totals to watch.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include "weather.hpp"

namespace warpcamp::harness::atmosphere {

inline constexpr double width = 20'000;  // m
inline constexpr double height = 10'000;

inline lab::Grid make_grid(int nx, int nz) {
  constexpr double fastest_wave = 450;  // m/s: sound, with a gale behind it
  constexpr double courant_number = 1.5;
  const double dx = width / nx;
  const double dz = height / nz;
  return {nx, nz, dx, dz, courant_number * std::min(dx, dz) / fastest_wave};
}

/// Solves dp/dz = -density * gravity for air of one potential temperature.
inline std::vector<lab::Rest> air_at_rest(const lab::Grid& grid) {
  constexpr double ground_pressure = 1e5;  // Pa
  constexpr double gas_constant = 287;     // J/(kg K)
  constexpr double specific_heat = gas_constant * lab::heat_ratio / (lab::heat_ratio - 1);
  std::vector<lab::Rest> rest;
  for (int level = 0; level <= 2 * grid.nz; ++level) {
    const double temperature = lab::rest_theta - lab::gravity / specific_heat * level * grid.dz / 2;
    const double pressure =
        ground_pressure * std::pow(temperature / lab::rest_theta, specific_heat / gas_constant);
    rest.push_back({pressure / (gas_constant * temperature), pressure});
  }
  return rest;
}

/// A bubble 4 km across and 3 K warmer at its middle, which just touches the ground.
inline std::vector<double> thermal(const lab::Grid& grid) {
  constexpr double radius = 2000;
  constexpr double warmth = 3;
  const auto rest = air_at_rest(grid);
  std::vector<double> state(std::size_t{4} * grid.nz * grid.nx);
  double* heat = &state[state.size() / 4 * 3];
  for (int k = 0; k < grid.nz; ++k) {
    for (int i = 0; i < grid.nx; ++i) {
      const double distance =
          std::hypot((i + 0.5) * grid.dx - width / 2, (k + 0.5) * grid.dz - radius);
      if (distance >= radius) continue;
      const double shape = std::cos(std::numbers::pi / 2 * distance / radius);
      heat[k * grid.nx + i] = rest[2 * k + 1].density * warmth * shape * shape;
    }
  }
  return state;
}

/// How much warmer than resting air each cell is, in kelvin, with the highest row first.
inline std::vector<double> warmth_from_top(const double* state, const lab::Grid& grid) {
  const auto rest = air_at_rest(grid);
  const int plane = grid.nz * grid.nx;
  std::vector<double> warmth;
  for (int k = grid.nz - 1; k >= 0; --k) {
    for (const double* cell = state + k * grid.nx; cell < state + (k + 1) * grid.nx; ++cell) {
      warmth.push_back((cell[3 * plane] - lab::rest_theta * cell[0]) /
                       (rest[2 * k + 1].density + cell[0]));
    }
  }
  return warmth;
}

/// Sums over all cells, for a cubic metre of each.
struct Totals {
  double mass = 0;
  double internal = 0;
  double kinetic = 0;
  double potential = 0;

  double energy() const { return internal + kinetic + potential; }

  /// What the miniWeather benchmark calls energy, and sets its limit on. It counts motion twice
  /// and height not at all, so it falls as heat lifts the air.
  double benchmark_energy() const { return internal + 2 * kinetic; }
};

inline Totals totals(const double* state, const lab::Grid& grid) {
  const auto rest = air_at_rest(grid);
  const int plane = grid.nz * grid.nx;
  Totals sum;
  double excess_mass = 0;  // kept apart, or rounding would be larger than any change in it
  for (int k = 0; k < grid.nz; ++k) {
    const auto [rest_density, rest_pressure] = rest[2 * k + 1];
    sum.mass += rest_density * grid.nx;
    for (const double* cell = state + k * grid.nx; cell < state + (k + 1) * grid.nx; ++cell) {
      const double density = rest_density + cell[0];
      const double heating = 1 + cell[3 * plane] / (rest_density * lab::rest_theta);
      excess_mass += cell[0];
      sum.internal += rest_pressure * std::pow(heating, lab::heat_ratio) / (lab::heat_ratio - 1);
      sum.kinetic += (std::pow(cell[plane], 2) + std::pow(cell[2 * plane], 2)) / (2 * density);
      sum.potential += density * lab::gravity * (k + 0.5) * grid.dz;
    }
  }
  sum.mass += excess_mass;
  return sum;
}

}  // namespace warpcamp::harness::atmosphere

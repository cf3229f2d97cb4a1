// The CPU reference. Within a sweep the grid's lines do not affect each other, so it solves them
// one at a time. It shares no code with euler.cuh, and so checks that file too.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

#include "weather.hpp"

namespace warpcamp::harness::atmosphere {

enum class Line { row, column };

class LineSolver {
 public:
  LineSolver(Line line, const lab::Rest* rest, const lab::Grid& grid)
      : vertical_(line == Line::column),
        rest_(rest),
        grid_(grid),
        length_(vertical_ ? grid.nz : grid.nx),
        spacing_(vertical_ ? grid.dz : grid.dx),
        start_(length_),
        cells_(length_ + 2 * ghosts),
        fluxes_(length_ + 1) {}

  /// Advances one row or column of `state` by a whole step.
  void advance(double* state, int index) {
    const auto element = [&](int j, int part) -> double& {
      return state[(part * grid_.nz + (vertical_ ? j : index)) * grid_.nx +
                   (vertical_ ? index : j)];
    };
    for (int j = 0; j < length_; ++j) {
      for (int part = 0; part < parts; ++part) start_[j][part] = element(j, part);
      cell(j) = start_[j];
    }
    for (const double share : {1.0 / 3, 1.0 / 2, 1.0}) take_stage(share * grid_.dt, index);
    for (int j = 0; j < length_; ++j) {
      for (int part = 0; part < parts; ++part) element(j, part) = cell(j)[part];
    }
  }

 private:
  enum Part { density, momentum_x, momentum_z, heat, parts };
  using Cell = std::array<double, parts>;
  static constexpr int ghosts = 2;

  Cell& cell(int j) { return cells_[j + ghosts]; }

  void fill_ghosts() {
    for (int g = 0; g < ghosts; ++g) {
      Cell& low = cell(-1 - g) = cell(vertical_ ? g : length_ - 1 - g);
      Cell& high = cell(length_ + g) = cell(vertical_ ? length_ - 1 - g : g);
      if (!vertical_) continue;
      low[momentum_z] *= -1;
      high[momentum_z] *= -1;
    }
  }

  Cell flux_before(int j, const lab::Rest& rest) {
    Cell face{};
    Cell flux{};
    for (int part = 0; part < parts; ++part) {
      const auto at = [&](int offset) { return cell(j + offset)[part]; };
      face[part] = (7 * (at(-1) + at(0)) - (at(-2) + at(1))) / 12;
      flux[part] = lab::hyperviscosity * spacing_ / (16 * grid_.dt) *
                   ((at(1) - at(-2)) - 3 * (at(0) - at(-1)));
    }
    face[density] += rest.density;
    face[heat] += rest.density * lab::rest_theta;
    const Part along = vertical_ ? momentum_z : momentum_x;
    const double wind = face[along] / face[density];
    for (int part = 0; part < parts; ++part) flux[part] += wind * face[part];
    const double heating = face[heat] / (rest.density * lab::rest_theta);
    flux[along] += rest.pressure * (std::pow(heating, lab::heat_ratio) - 1);
    return flux;
  }

  void take_stage(double seconds, int index) {
    fill_ghosts();
    for (int j = 0; j <= length_; ++j) {
      fluxes_[j] = flux_before(j, rest_[vertical_ ? 2 * j : 2 * index + 1]);
    }
    for (int j = 0; j < length_; ++j) {
      const double weight = vertical_ ? lab::gravity * cell(j)[density] : 0;
      for (int part = 0; part < parts; ++part) {
        cell(j)[part] =
            start_[j][part] + seconds / spacing_ * (fluxes_[j][part] - fluxes_[j + 1][part]);
      }
      cell(j)[momentum_z] -= seconds * weight;
    }
  }

  bool vertical_;
  const lab::Rest* rest_;
  lab::Grid grid_;
  int length_;
  double spacing_;
  std::vector<Cell> start_;
  std::vector<Cell> cells_;
  std::vector<Cell> fluxes_;
};

inline void sweep(Line line, double* state, const lab::Rest* rest, const lab::Grid& grid) {
  constexpr std::size_t lines_per_piece = 64;
  const auto solve = [&](std::size_t first, std::size_t last) {
    LineSolver solver(line, rest, grid);
    for (auto index = first; index < last; ++index) solver.advance(state, static_cast<int>(index));
  };
  in_parallel(line == Line::row ? grid.nz : grid.nx, solve, lines_per_piece);
}

/// What lab::weather does, with host pointers.
inline void forecast(double* state, const lab::Rest* rest, double* peak_winds, lab::Grid grid,
                     int steps) {
  const int plane = grid.nz * grid.nx;
  for (int step = 0; step < steps; ++step) {
    sweep(step % 2 == 0 ? Line::row : Line::column, state, rest, grid);
    sweep(step % 2 == 0 ? Line::column : Line::row, state, rest, grid);
    peak_winds[step] = 0;
    for (int cell = 0; cell < plane; ++cell) {
      const double density = rest[2 * (cell / grid.nx) + 1].density + state[cell];
      peak_winds[step] = std::max(peak_winds[step], std::abs(state[2 * plane + cell] / density));
    }
  }
}

}  // namespace warpcamp::harness::atmosphere

#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "cavity.hpp"
#include "d2q9_solver.hpp"
#include "lattice-boltzmann.hpp"

namespace warpcamp::harness {

struct LatticeBoltzmann {
  using Function = decltype(lab::lattice_boltzmann);
  using Cell = d2q9::Cell;
  static constexpr const char* size_names[] = {"rows", "cols", "steps"};
  // A case that names none of these has solid cells of both kinds strewn at random.
  static constexpr const char* open_water = "no walls";
  static constexpr const char* tunnel = "wind tunnel";
  static constexpr const char* lid = "cavity at Re 100";

  static Cases cases() {
    return {{{3, 4, 1}, Scale::tiny, open_water},
            {{1, 13, 1}, Scale::tiny, open_water},
            {{13, 1, 1}, Scale::tiny, open_water},
            {{9, 35, 1}, Scale::tiny},
            {{13, 13, 2}, Scale::tiny},
            {{11, 12, 3}, Scale::tiny},
            {.sizes = {8, 520, 1}, .scale = Scale::small, .data = open_water, .counted = true},
            {{24, 40, 30}, Scale::small, tunnel},
            {{259, 1027, 1}, Scale::medium},
            {{15'000, 15'000, 1}, Scale::limit},
            {{1031, 1027, 2}, Scale::large},
            {{515, 2052, 3}, Scale::large},
            {.sizes = {cavity::side, cavity::side, cavity::steps},
             .scale = Scale::large,
             .data = lid,
             .seconds = 60}};
  }

  // A disc in a stream, which the moving frame lets in on the left and out on the right.
  static Cell tunnel_cell(size_t index, size_t rows, size_t cols) {
    const size_t row = index / cols;
    const size_t col = index % cols;
    if (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) return Cell::moving;
    const double down = row - 0.5 * rows;
    const double right = col - 0.3 * cols;
    return down * down + right * right < 0.02 * rows * rows ? Cell::wall : Cell::fluid;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    const size_t steps = test_case[2];
    const bool is_cavity = test_case.data == lid;
    const bool is_tunnel = test_case.data == tunnel;
    const bool has_walls = test_case.data != open_water;

    const auto cell = [=, kind = random.integers(0, 9)](size_t i) {
      if (is_cavity) return cavity::cell_at(i);
      if (is_tunnel) return tunnel_cell(i, rows, cols);
      return !has_walls || kind(i) > 1 ? Cell::fluid : kind(i) == 0 ? Cell::wall : Cell::moving;
    };
    const d2q9::Flow flow = is_cavity
                                ? cavity::flow()
                                : d2q9::flow_with(random.real(0.05, 0.12), random.real(0.05, 0.1));
    // Noise far from equilibrium shows every term. A flow that is to be looked at gets only a
    // trace.
    const double noise = is_cavity || is_tunnel ? 0.001 : 0.3;
    d2q9::Populations mean;
    for (int q = 0; q < d2q9::directions; ++q) {
      mean[q] = d2q9::equilibrium(q, {.density = 1, .ux = is_tunnel ? flow.speed : 0});
    }
    const auto population = [=, factor = random.reals(1 - noise, 1 + noise)](size_t i) {
      return mean[i / (rows * cols)] * factor(i);
    };

    // A population is under 0.7, and about 25 roundings lead to it, whose errors omega multiplies
    // by less than 2. A stable flow does not amplify old errors, so those of the steps add up.
    const Tolerance tolerance{.absolute = 35.0 * steps * float_roundoff};
    const Shape shape = {d2q9::directions, rows, cols};
    return std::tuple{
        input<float>("start", shape, population), output<float>("end", shape).within(tolerance),
        input<Cell>("cells", {rows, cols}, cell), scalar(static_cast<int>(rows)),
        scalar(static_cast<int>(cols)),           scalar(flow),
        scalar(static_cast<int>(steps))};
  }

  static void reference(const float* start, float* end, const Cell* cells, int rows, int cols,
                        d2q9::Flow flow, int steps) {
    d2q9::Lattice{cells, rows, cols, flow}.run(start, end, steps);
  }

  // A collision keeps a cell's density, so after one step a wrong density points to the streaming.
  static void explain_step(Review& review, const d2q9::Lattice& lattice, const float* start,
                           const float* actual, const float* expected) {
    bool in_solid = false;
    bool in_open = false;
    bool by_still_wall = false;
    bool by_moving_wall = false;
    bool is_unmoved = true;
    bool is_reversed = true;
    for (size_t i = 0; i < lattice.size(); ++i) {
      const double density = lattice.moments_at(actual, i).density;
      const auto has_density = [&](double wanted) { return std::abs(density - wanted) < 1e-5; };
      bool sees_wall = false;
      bool sees_moving = false;
      double from_downstream = 0;
      for (int q = 0; q < d2q9::directions; ++q) {
        const size_t neighbour = lattice.upstream(i / lattice.cols, i % lattice.cols, q);
        sees_wall |= lattice.cells[neighbour] == Cell::wall;
        sees_moving |= lattice.cells[neighbour] == Cell::moving;
        from_downstream += start[d2q9::opposite(q) * lattice.size() + neighbour];
      }
      is_unmoved &= has_density(lattice.moments_at(start, i).density);
      is_reversed &= has_density(from_downstream);
      if (has_density(lattice.moments_at(expected, i).density)) continue;
      if (lattice.cells[i] != Cell::fluid) {
        in_solid = true;
      } else {
        (sees_moving ? by_moving_wall : sees_wall ? by_still_wall : in_open) = true;
      }
    }
    if (is_unmoved) {
      review.observe("Every cell has the density that it started with: nothing has streamed.");
    } else if (is_reversed && in_open) {
      review.advise(
          "The populations stream backwards. One that moves by (dx, dy) comes from (row - dy, col "
          "- dx).");
    } else {
      review.observe(
          in_open          ? "The density is wrong far from any wall."
          : by_still_wall  ? "The density is wrong only beside walls."
          : by_moving_wall ? "The density is wrong only beside moving walls."
          : in_solid       ? "The density is wrong only in solid cells, which must be set to 0."
                     : "Every cell's density is right, but not its shares among the directions.");
    }
  }

  static Picture speed_map(const d2q9::Lattice& lattice, const float* f) {
    std::vector<double> speeds(lattice.size());
    for (size_t i = 0; i < speeds.size(); ++i) {
      const d2q9::Moments moments = lattice.moments_at(f, i);
      speeds[i] = std::hypot(moments.ux, moments.uy) / lattice.flow.speed;
    }
    return heat_map(speeds, lattice.rows, lattice.cols);
  }

  static void review(Review& review, const float* start, float* end, const Cell* cells, int rows,
                     int cols, d2q9::Flow flow, int steps) {
    const d2q9::Lattice lattice{cells, rows, cols, flow};
    const Case& test_case = review.test_case();
    if (review.failed() && test_case.scale == Scale::tiny && steps == 1)
      explain_step(review, lattice, start, end, review.expected(end));
    if (test_case.data == tunnel && test_case.scale == Scale::small) {
      review.draw("tunnel", speed_map(lattice, end));
    }
    if (test_case.data != lid) return;

    // After so many steps the bound on rounding admits much, and this is the sharper test.
    const cavity::CentreLines lines(end);
    review.draw("cavity", speed_map(lattice, end));
    review.draw("centre-lines", lines.chart());
    review.report("cavity_error", lines.error());
    review.require(lines.error() <= cavity::allowed_error,
                   "The cavity's centre lines are " + std::to_string(lines.error()) +
                       " of the lid's speed from those of Ghia et al.");
  }
};

}  // namespace warpcamp::harness

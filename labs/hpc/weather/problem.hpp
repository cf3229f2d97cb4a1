#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "atmosphere.hpp"
#include "line_solver.hpp"
#include "weather.hpp"

namespace warpcamp::harness {

struct Weather {
  using Function = decltype(lab::weather);
  static constexpr const char* size_names[] = {"nx", "nz", "steps"};
  static constexpr const char* thermal = "rising thermal";
  static constexpr const char* blast = "blast waves";  // pressures up to 30% from those at rest

  static Cases cases() {
    return {{{8, 8, 1}},
            {{9, 13, 2}},
            {{35, 9, 1}, Scale::tiny, blast},
            {.sizes = {64, 24, 2}, .scale = Scale::small, .counted = true},
            {{131, 8, 1}, Scale::small},
            {{8, 59, 1}, Scale::small},
            {{20, 10, 4}, Scale::small, thermal},
            {{1031, 9, 1}, Scale::medium},
            {{16'384, 16'384, 1}, Scale::limit},
            {{1031, 517, 3}, Scale::large},
            // 400 s. The starter makes 180,000 launches here.
            {.sizes = {100, 50, 600}, .scale = Scale::large, .data = thermal, .seconds = 120}};
  }

  // Pressure's rounding outweighs all others: some 8 roundoffs of 10^5 Pa in a flux. That comes
  // in through two faces in each of six stages, times dt / dx <= 1 / 300, here and in the
  // reference: 7e-12 a step. The factor of 30 on top is for the flow's own amplification.
  static Tolerance state_tolerance(int steps) { return {.absolute = 2e-10 * steps}; }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t nx = test_case[0];
    const size_t nz = test_case[1];
    const int steps = static_cast<int>(test_case[2]);
    const lab::Grid grid = atmosphere::make_grid(static_cast<int>(nx), static_cast<int>(nz));
    const std::array<double, 4> sizes = {0.005, 5, 5, test_case.data == blast ? 20 : 1.5};
    std::function<double(size_t)> start = [=, noise = random.reals(-1, 1)](size_t i) {
      return sizes[i / (nx * nz)] * noise(i);
    };
    if (test_case.data == thermal) start = values(atmosphere::thermal(grid));
    // A speed is a momentum over a density, which is above 1/3.
    const Tolerance of_winds{.absolute = 3 * state_tolerance(steps).absolute};
    return std::tuple{in_out<double>("state", {4, nz, nx}, start).within(state_tolerance(steps)),
                      input<lab::Rest>("rest", {2 * nz + 1}, values(atmosphere::air_at_rest(grid))),
                      output<double>("peak_winds", {test_case[2]}).within(of_winds), scalar(grid),
                      scalar(steps)};
  }

  static void reference(double* state, const lab::Rest* rest, double* peak_winds, lab::Grid grid,
                        int steps) {
    atmosphere::forecast(state, rest, peak_winds, grid, steps);
  }

  static void review(Review& review, double* state, const lab::Rest* rest, double* peak_winds,
                     lab::Grid grid, int steps) {
    if (review.test_case().data == thermal) show_thermal(review, state, peak_winds, grid, steps);
    if (!review.failed() || review.test_case().scale > Scale::small) return;

    const std::span actual(state, 4 * grid.nz * grid.nx);
    const auto matches = [&](const double* other) {
      return static_cast<bool>(
          compare(actual, std::span(other, actual.size()), state_tolerance(steps)));
    };
    if (matches(review.expected(state))) {
      if (std::abs(peak_winds[0]) > 1e50)
        review.advise(
            "The state is right, but peak_winds starts as garbage. Clear it, and then raise each "
            "step's entry.");
      review.observe("The state is right.");
      return;
    }
    std::vector<double> other(review.before(state), review.before(state) + actual.size());
    for (int step = 0; step < steps; ++step) {
      atmosphere::sweep(atmosphere::Line::row, other.data(), rest, grid);
      atmosphere::sweep(atmosphere::Line::column, other.data(), rest, grid);
    }
    if (matches(other.data())) {
      review.advise("That is the answer with x first in every step. Odd steps start with z.");
    }
  }

  static void show_thermal(Review& review, const double* state, const double* peak_winds,
                           const lab::Grid& grid, int steps) {
    const auto before = atmosphere::totals(review.before(state), grid);
    const auto after = atmosphere::totals(state, grid);
    const double mass_change = after.mass / before.mass - 1;
    review.report("seconds", steps * grid.dt);
    review.report("mass_change", mass_change);
    review.report("energy_change", after.benchmark_energy() / before.benchmark_energy() - 1);
    review.report("peak_wind", peak_winds[steps - 1]);
    review.require(std::abs(mass_change) < 1e-13,
                   "The total mass has changed: what leaves a cell through a face must enter the "
                   "next, and nothing may pass the ground or the lid.");

    review.draw("warmth", heat_map(atmosphere::warmth_from_top(state, grid), grid.nz, grid.nx));
    Curve winds{.y = {peak_winds, peak_winds + steps}};
    for (int step = 1; step <= steps; ++step) winds.x.push_back(step * grid.dt);
    review.draw("wind", line_chart({winds}, {"time (s)", "peak vertical wind (m/s)"}));
  }
};

}  // namespace warpcamp::harness

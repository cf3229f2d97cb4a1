#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "jacobi.hpp"
#include "laplace.hpp"

namespace warpcamp::harness {

struct Jacobi {
  using Function = decltype(lab::jacobi);
  static constexpr const char* size_names[] = {"rows", "cols", "sweeps"};

  // A maximum comes from one cell, so noise alone would seldom show a lost warp or block.
  static constexpr const char* hot_spot = "hot spot in the last inner cell";
  static constexpr const char* hot_top = "hot top edge";
  static constexpr const char* settling = "hot top edge, until it settles";

  static Cases cases() {
    return {{{3, 3, 1}},
            {{4, 5, 2}},
            {{9, 7, 3}},
            {{3, 300, 4}},
            {{37, 35, 5}},
            {{19, 290, 1}, Scale::tiny, hot_spot},
            {.sizes = {64, 512, 2}, .scale = Scale::small, .counted = true},
            {{53, 210, 9}, Scale::small},
            {{13, 13, 120}, Scale::small, settling},
            {{1031, 2053, 1}, Scale::medium, hot_spot},
            {{100'000, 10'737, 2}, Scale::limit},
            {{10'737, 100'000, 2}, Scale::limit},
            {{70'000, 3, 5}, Scale::large},
            {{3, 70'000, 5}, Scale::large},
            {{1031, 2053, 4}, Scale::large, hot_spot},
            {{2051, 1537, 11}, Scale::large},
            {{65, 65, 6000}, Scale::large, settling},
            {{512, 512, 1000}, Scale::large, hot_top}};
  }

  // No value is above 1 in size. A mean takes three roundings, here and in the reference, and a
  // mean of values that are off by e is itself off by at most e: errors add up but never grow.
  static Tolerance grid_tolerance(int sweeps) { return {.absolute = 6 * sweeps * double_roundoff}; }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    const int sweeps = static_cast<int>(test_case[2]);
    const bool is_plate = test_case.data == hot_top || test_case.data == settling;
    const bool has_spot = test_case.data == hot_spot;
    const auto value = [=, noise = random.reals(-1, 1)](size_t i) -> double {
      if (is_plate) return i < cols ? 1 : 0;
      if (has_spot) return i == (rows - 1) * cols - 2 ? 1 : noise(i) / 10;
      return noise(i);
    };
    // A change is the rounded difference of two such values.
    const Tolerance of_changes{.absolute = 2 * grid_tolerance(sweeps + 1).absolute};
    return std::tuple{input<double>("in", {rows, cols}, value),
                      output<double>("out", {rows, cols}).within(grid_tolerance(sweeps)),
                      output<double>("changes", {test_case[2]}).within(of_changes),
                      scalar(static_cast<int>(rows)),
                      scalar(static_cast<int>(cols)),
                      scalar(sweeps)};
  }

  static void reference(const double* in, double* out, double* changes, int rows, int cols,
                        int sweeps) {
    laplace::relax(in, out, changes, rows, cols, sweeps);
  }

  static void review(Review& review, const double* in, double* out, double* changes, int rows,
                     int cols, int sweeps) {
    const Case& test_case = review.test_case();
    if (test_case.data == settling) show_plate(review, out, changes, rows, cols, sweeps);
    if (test_case.data == hot_top) {
      for (const int sweep : {0, 100, 200, 500, 900}) {
        review.report("change_" + std::to_string(sweep), changes[sweep]);
      }
    }
    if (!review.failed() || test_case.scale > Scale::small) return;

    const std::span grid(out, rows * cols);
    const bool grid_is_right{
        compare(grid, std::span(review.expected(out), grid.size()), grid_tolerance(sweeps))};
    review.advise(grid_is_right ? explain_changes(in, {changes, changes + sweeps},
                                                  review.expected(changes), rows, cols)
                                : explain_grid(in, grid, rows, cols, sweeps));
    if (grid_is_right) review.observe("The grid is right.");
  }

  static void show_plate(Review& review, const double* out, const double* changes, int rows,
                         int cols, int sweeps) {
    review.report("centre", out[rows / 2 * cols + cols / 2]);
    review.draw("plate", heat_map(std::span(out, rows * cols), rows, cols));
    Curve curve{.x = std::vector<double>(sweeps), .y = {changes, changes + sweeps}};
    std::iota(curve.x.begin(), curve.x.end(), 0);
    review.draw("changes", line_chart({curve}, {"sweep", "largest change", true}));
  }

  static std::string explain_grid(const double* in, std::span<const double> out, int rows, int cols,
                                  int sweeps) {
    const auto is_garbage = [](double value) {
      return std::abs(value) > 1e50 && std::isfinite(value);
    };
    if (is_garbage(out[0]) &&
        !std::ranges::all_of(out, [&](double value) { return value == out[0]; })) {
      return "The edge cells never change, but out starts as garbage, and so does scratch memory. "
             "Every grid that a sweep writes needs its edges too.";
    }
    std::vector<double> grid(in, in + out.size());
    std::vector<double> next(grid.size());
    for (int done = 1; done < sweeps; ++done) {
      laplace::sweep(grid.data(), next.data(), rows, cols);
      grid.swap(next);
      if (!compare(out, grid, grid_tolerance(sweeps))) continue;
      return "out holds the grid after " + std::to_string(done) + " of the " +
             std::to_string(sweeps) +
             " sweeps. Does each sweep read what the one before wrote, and does the last write to "
             "out?";
    }
    return {};
  }

  static std::string explain_changes(const double* in, const std::vector<double>& changes,
                                     const double* expected, int rows, int cols) {
    if (std::abs(changes[0]) > 1e50)
      return "The grid is right, but changes starts as garbage. Clear it before the first sweep, "
             "and then raise it.";
    const auto is_as_float = [](double actual, double wanted) {
      return actual == static_cast<float>(wanted);
    };
    if (std::equal(changes.begin(), changes.end(), expected, is_as_float))
      return "The grid is right, but the changes have passed through a float.";
    std::vector<double> grid(in, in + rows * cols);
    std::vector<double> next(grid.size());
    for (const double change : changes) {
      laplace::sweep(grid.data(), next.data(), rows, cols);
      const auto larger = [](double a, double b) { return std::max(a, b); };
      const double rise =
          std::transform_reduce(next.begin(), next.end(), grid.begin(), 0.0, larger, std::minus{});
      if (!(std::abs(change - rise) < 1e-12)) return {};
      grid.swap(next);
    }
    // Code that stores 0 fits a case in which every cell falls.
    return std::ranges::max(changes) > 0 ? "The grid is right, but those are the largest rises. "
                                           "Let a fall count as much as a rise."
                                         : "";
  }
};

}  // namespace warpcamp::harness

#pragma once

#include <algorithm>
#include <any>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "spmv.hpp"
#include "spmv_review.hpp"

namespace warpcamp::harness {

struct Spmv {
  using Function = decltype(lab::spmv);
  using Own = std::shared_ptr<const sparse::OwnMatrix>;
  using Starts = std::shared_ptr<const std::vector<int>>;
  static constexpr const char* size_names[] = {"rows", "iterations"};
  static constexpr size_t few_steps = 5;

  // The condition number k of a cube's matrix is under 1.22 (side + 1)^2, and n steps leave at most
  // 2 exp(-2 n / sqrt(k)) of the error's A-norm. These leave under 1e-9 of it.
  static Case cube_solved(size_t side, Scale scale) {
    return {{side * side * side, 12 * (side + 1)}, scale, sparse::seven_point};
  }

  static Cases cases() {
    using namespace sparse;
    return {{{1, 0}},
            {{3, 0}},
            {{33, 0}},
            {{257, 0}},
            {{5, 0}, Scale::tiny, no_entries},
            {{27, 1}, Scale::tiny, seven_point},
            {{27, 2}, Scale::tiny, seven_point},
            {{64, few_steps}, Scale::tiny, seven_point},
            {{1, 30}, Scale::small, seven_point},  // Its residual soon vanishes altogether.
            {{7, 0}, Scale::small, one_long_row},
            {{3200, 0}, Scale::small, mostly_empty},
            {{2003, 0}, Scale::small, power_law},
            {.sizes = {401, 2}, .scale = Scale::small, .data = band, .counted = true},
            cube_solved(6, Scale::small),
            {{size_t{42} * 42 * 42, 2}, Scale::medium, seven_point},
            {{300'007, 0}, Scale::large},
            {{1'000'003, 0}, Scale::large, power_law},
            {{size_t{100} * 100 * 100, 3}, Scale::large, seven_point},
            cube_solved(32, Scale::large)};
  }

  static Case read(const std::string& path) { return sparse::read_case(path); }

  static Own own_of(const Case& test_case) {
    return test_case.content.has_value() ? std::any_cast<Own>(test_case.content) : nullptr;
  }

  // One member of every nonzero. A matrix with none still gets an element, which is never used.
  template <class T>
  static auto entries(const char* name, T sparse::Nonzero::* member, const sparse::Recipe& recipe,
                      const Starts& starts) {
    const size_t count = starts->back();
    auto argument = input<T>(name, {std::max<size_t>(count, 1)}, [](size_t) { return 0; });
    if (count == 0) return argument;
    argument.fill = [=](void* data, size_t first, size_t last) {
      auto row = std::ranges::upper_bound(*starts, static_cast<int>(first)) - starts->begin() - 1;
      for (sparse::Row made; first < last; made.clear(), ++row) {
        recipe.append(static_cast<int>(row), made);
        for (size_t k = first - (*starts)[row]; k < made.size() && first < last; ++k) {
          static_cast<T*>(data)[first++] = made[k].*member;
        }
      }
    };
    return argument;
  }

  // The temperature in a cube with two hot spots, from 0 to 1.
  static double temperature(size_t index, size_t side) {
    const auto wave = [&](size_t place, double crests) {
      const double along = static_cast<double>(place % side + 1) / static_cast<double>(side + 1);
      return std::abs(std::sin(std::numbers::pi * crests * along));
    };
    return wave(index, 2) * wave(index / side, 1) * wave(index / side / side, 1);
  }

  static double solver_tolerance(const Case& test_case) {
    if (own_of(test_case)) return std::numeric_limits<double>::infinity();  // review() judges it.
    // In a few steps, rounding errors grow by little more than the condition number, and a wrong
    // step is off by far more than this.
    if (test_case[1] <= few_steps) return 1e-9;
    // Both answers have converged. An element's error is at most sqrt(k) |x| times the share of the
    // A-norm that is left.
    return 2 * 1e-9 * 1.11 * (sparse::cube_side(test_case[0]) + 1) * 1.5 * std::sqrt(test_case[0]);
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t iterations = test_case[1];
    const Own own = own_of(test_case);
    const sparse::Recipe recipe =
        own ? own->recipe() : sparse::recipe_for(test_case.data, static_cast<int>(rows), random);
    const auto starts = std::make_shared<std::vector<int>>(rows + 1);
    in_parallel(rows, [&](size_t first, size_t last) {
      for (size_t row = first; row < last; ++row) (*starts)[row + 1] = recipe.length(row);
    });
    const double longest = std::ranges::max(*starts);
    std::partial_sum(starts->begin(), starts->end(), starts->begin());

    const size_t side = !own && iterations > few_steps ? sparse::cube_side(rows) : 0;
    const auto x = [is_own = own != nullptr, side, real = random.reals(0.5, 1.5)](size_t i) {
      if (is_own) return 1.0;
      return side > 0 ? temperature(i, side) + real(i) / 20 : real(i);
    };
    // A row of n terms is rounded n times, in any order, and the reference's sum once.
    const double largest_sum = longest * recipe.largest_value;
    const Tolerance tolerance{.absolute = (longest + 1) * double_roundoff * 1.5 * largest_sum};
    return std::tuple{
        scalar(recipe.rows),
        scalar(recipe.cols),
        scalar(starts->back()),
        input<int>("row_starts", {rows + 1}, [starts](size_t i) { return (*starts)[i]; }),
        entries("columns", &sparse::Nonzero::column, recipe, starts),
        entries("values", &sparse::Nonzero::value, recipe, starts),
        input<double>("x", {static_cast<size_t>(recipe.cols)}, x),
        output<double>("y", {rows}).within(tolerance),
        scalar(static_cast<int>(iterations)),
        iterations > 0 ? output<double>("u", {rows}).within({solver_tolerance(test_case)})
                       : output<double>("u", {1}).with_unused_tail()};
  }

  static void reference(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
                        const double* values, const double* x, double* y, int iterations,
                        double* u) {
    const lab::Csr a{rows, cols, nonzeros, row_starts, columns, values};
    sparse::multiply(a, x, y);
    if (iterations == 0) return;
    sparse::ConjugateGradients solver(a, y);
    for (int step = 0; step < iterations; ++step) solver.step();
    std::ranges::copy(solver.solution(), u);
  }

  static void review(Review& review, int rows, int cols, int nonzeros, const int* row_starts,
                     const int* columns, const double* values, const double* x, double* y,
                     int iterations, double* u) {
    const sparse::Call call{
        {rows, cols, nonzeros, row_starts, columns, values}, x, {y, y + rows}, iterations, u};
    const Case& test_case = review.test_case();
    if (const Own own = own_of(test_case)) {
      if (iterations > 0) sparse::require_progress(review, call, own->energies);
      sparse::report(review, call);
      review.draw("pattern", sparse::pattern_of(call.a));
    } else if (test_case[1] > few_steps && rows > 1) {
      const size_t side = sparse::cube_side(rows);
      sparse::report(review, call);
      review.draw("temperature", heat_map({u + side / 2 * side * side, side * side}, side, side));
    }
    if (!review.failed() || test_case.scale > Scale::tiny) return;
    const sparse::Vector right(review.expected(y), review.expected(y) + rows);
    if (!sparse::is_near(call.y, right, 1e-11)) {
      review.advise(sparse::explain_product(call));
    } else if (iterations > 0) {
      review.advise(sparse::explain_solver(call));
      review.observe("y is right, so the fault is in the solver.");
    }
  }
};

}  // namespace warpcamp::harness

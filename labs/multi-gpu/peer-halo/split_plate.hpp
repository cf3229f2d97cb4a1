// Laplace's equation on a plate, for labs that split its rows among devices or ranks. Their sizes
// are rows, columns, sweeps and parts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <warpcamp/lab/benchmark.hpp>
#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

namespace warpcamp::harness::split_plate {

/// The top row is 1 and all else 0. Other cases are noise, in which any stale row shows.
inline constexpr const char* hot_edge = "hot edge";

/// Values stay between 0 and 1. A sweep rounds three sums, here and in the reference, and taking a
/// mean never enlarges the errors that came before.
inline Tolerance tolerance(const Case& test_case) {
  return {.absolute = 6 * double_roundoff * static_cast<double>(test_case[2])};
}

inline auto grid_argument(const std::string& name, const Case& test_case, Random& random) {
  const auto value = [is_hot = test_case.data == hot_edge, cols = test_case[1],
                      noise = random.reals(0, 1)](std::size_t i) {
    return is_hot ? static_cast<double>(i < cols) : noise(i);
  };
  return in_out<double>(name, {test_case[0], test_case[1]}, value).within(tolerance(test_case));
}

/// Sweeps the plate in one piece, and gives the largest change that the last sweep made.
inline double relax(double* grid, std::size_t rows, std::size_t cols, int sweeps) {
  std::vector<double> spare(grid, grid + rows * cols);
  double* now = grid;
  double* next = spare.data();
  const auto sweep_rows = [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first + 1; row <= last; ++row) {
      for (std::size_t i = row * cols + 1; i < (row + 1) * cols - 1; ++i) {
        next[i] = (now[i - cols] + now[i + cols] + now[i - 1] + now[i + 1]) / 4;
      }
    }
  };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    in_parallel(rows - 2, sweep_rows, (std::size_t{1} << 18) / cols + 1);
    std::swap(now, next);
  }
  double change = 0;
  for (std::size_t i = 0; i < rows * cols; ++i)
    change = std::max(change, std::abs(now[i] - next[i]));
  if (now != grid) std::ranges::copy(spare, grid);
  return change;
}

/// Draws the plate, and recognises errors that have spread from the seams: the first rows of all
/// parts but the first.
inline void review_grid(Review& review, const double* grid, const std::vector<int>& seams) {
  const Case& test_case = review.test_case();
  const std::size_t rows = test_case[0];
  const std::size_t cols = test_case[1];
  // Only so many sweeps carry the heat across the plate.
  if (test_case.data == hot_edge && test_case[2] > 10 * rows) {
    review.draw("plate", heat_map({grid, rows * cols}, rows, cols));
  }
  if (!review.failed() || seams.empty()) return;

  const auto row_equals = [&](const double* other, std::size_t row) {
    return std::equal(grid + row * cols, grid + (row + 1) * cols, other + row * cols,
                      [&](double a, double b) { return tolerance(test_case).admits(a, b); });
  };
  std::vector<int> wrong_rows;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!row_equals(review.expected(grid), row)) wrong_rows.push_back(static_cast<int>(row));
  }
  if (wrong_rows.empty()) return;
  const auto is_near_seam = [&, reach = static_cast<int>(test_case[2])](int row) {
    return std::ranges::any_of(seams,
                               [&](int seam) { return row >= seam - reach && row < seam + reach; });
  };
  const auto is_untouched = [&](int row) { return row_equals(review.before(grid), row); };
  if (test_case.data.empty() && std::ranges::any_of(wrong_rows, is_untouched)) {
    review.observe("Whole rows are as they were before the call.");
  } else if (std::ranges::all_of(wrong_rows, is_near_seam)) {
    review.observe(
        "Every wrong row is near a seam between two parts, and an error spreads one row a sweep.");
  }
}

/// The same for a plate whose rows are shared out among ranks, as the harness does that.
inline void review_ranks(Review& review, const double* grid) {
  const Case& test_case = review.test_case();
  std::vector<int> seams;
  for (std::size_t rank = 1; rank < test_case[3]; ++rank)
    seams.push_back(static_cast<int>(rank * test_case[0] / test_case[3]));
  review_grid(review, grid, seams);
}

/// The reference knows nothing of ranks, and gives rank 0's change. This holds the others to it.
inline void review_change(Review& review, const double* change, const std::string& all_reduce) {
  const auto ranks = static_cast<std::ptrdiff_t>(review.test_case()[3]);
  const bool all_agree = std::count(change, change + ranks, *change) == ranks;
  review.require(all_agree, "The ranks set *change to different values.");
  const double largest = *std::max_element(change, change + ranks);
  if (!all_agree && Tolerance{.absolute = 1e-12}.admits(largest, *review.expected(change))) {
    review.advise("Each rank sees only its own rows. " + all_reduce +
                  " gives all of them the largest change of any.");
  }
  if (review.test_case().data == hot_edge) review.report("change", *change);
}

/// One for each rank.
inline auto change_argument(const Case& test_case) {
  const Tolerance of_difference{.absolute = 3 * tolerance(test_case).absolute};
  return output<double>("change", {test_case[3]}).within(of_difference).with_unused_tail();
}

/// Cases run from the smallest up, and the ranks start anew whenever their number changes.
inline Cases cases_for_ranks() {
  Cases all = {{{3, 4, 1, 1}},
               {{6, 7, 3, 1}},
               {{11, 9, 1, 3}},  // 11 rows do not divide by 3
               {{3, 35, 2, 3}},  // one row each, and two of them fixed
               {{18, 5, 2, 4}},
               {{7, 33, 5, 4}},
               // Libraries buffer short messages, and only rows this long make MPI's send wait.
               {{9, 1100, 2, 4}, Scale::small},
               {.sizes = {203, 64, 6, 4}, .scale = Scale::small, .counted = true},
               {{1100, 1027, 2, 4}, Scale::medium},
               {{14, 24, 141, 4}, Scale::large, hot_edge},
               {{2051, 3001, 5, 4}, Scale::large}};
  for (Case& each : all) each.seconds = 30;  // A call may have to start the ranks first.
  return all;
}

/// Three additions and a multiplication for each point and sweep. Several sweeps can share one pass
/// over memory, so few of the bytes are compulsory.
inline Workload workload(std::size_t side, std::size_t sweeps, std::size_t parts) {
  const auto points = static_cast<double>(side * side);
  return {.test_case = {.sizes = {side, side, sweeps, parts}, .seconds = 60},
          .bytes = 2 * sizeof(double) * points,
          .flops = 4 * points * static_cast<double>(sweeps),
          .ceiling = Ceiling::fp64};
}

}  // namespace warpcamp::harness::split_plate

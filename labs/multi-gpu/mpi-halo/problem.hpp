#pragma once

#include <algorithm>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "../peer-halo/split_plate.hpp"
#include "mpi-halo.hpp"

namespace warpcamp::harness {

// The harness gives each rank its rows of every array: some of the grid, and one of the changes.
// The reference knows nothing of ranks. It gives rank 0's change, and review() holds the rest to
// that.
struct MpiHalo {
  using Function = decltype(lab::mpi_halo);
  static constexpr const char* size_names[] = {"rows", "cols", "sweeps", "ranks"};

  // Cases run from the smallest up, and mpirun starts anew whenever the number of ranks changes.
  static Cases cases() {
    using split_plate::hot_edge;
    Cases all = {{{3, 4, 1, 1}},
                 {{6, 7, 3, 1}},
                 {{11, 9, 1, 3}},  // 11 rows do not divide by 3
                 {{3, 35, 2, 3}},  // one row each, and two of them fixed
                 {{18, 5, 2, 4}},
                 {{7, 33, 5, 4}},
                 // MPI buffers short messages, and only rows this long make a send wait.
                 {{9, 1100, 2, 4}, Scale::small},
                 {.sizes = {203, 64, 6, 4}, .scale = Scale::small, .counted = true},
                 {{1100, 1027, 2, 4}, Scale::medium},
                 {{14, 24, 141, 4}, Scale::large, hot_edge},
                 {{2051, 3001, 5, 4}, Scale::large}};
    for (Case& each : all) each.seconds = 30;  // A call may have to start the ranks first.
    return all;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return scalar(static_cast<int>(test_case[index])); };
    const Tolerance of_difference{.absolute = 3 * split_plate::tolerance(test_case).absolute};
    return std::tuple{split_plate::grid_argument("grid", test_case, random),
                      output<double>("change", {test_case[3]})
                          .in(Memory::host)
                          .within(of_difference)
                          .with_unused_tail(),
                      size(0), size(1), size(2)};
  }

  static void reference(double* grid, double* change, int rows, int cols, int sweeps) {
    *change = split_plate::relax(grid, rows, cols, sweeps);
  }

  static void review(Review& review, double* grid, double* change, int rows, int /*cols*/,
                     int /*sweeps*/) {
    const auto ranks = static_cast<int>(review.test_case()[3]);
    std::vector<int> seams;
    for (int rank = 1; rank < ranks; ++rank) seams.push_back(lab::first_row(rank, ranks, rows));
    const bool all_agree = std::count(change, change + ranks, *change) == ranks;
    review.require(all_agree, "The ranks set *change to different values.");
    const double largest = *std::max_element(change, change + ranks);
    if (!all_agree && Tolerance{.absolute = 1e-12}.admits(largest, *review.expected(change))) {
      review.advise(
          "Each rank sees only its own rows. MPI_Allreduce with MPI_MAX gives all of them the "
          "largest change of any.");
    }
    split_plate::review_grid(review, grid, seams);
    if (review.test_case().data == split_plate::hot_edge) review.report("change", *change);
  }
};

}  // namespace warpcamp::harness

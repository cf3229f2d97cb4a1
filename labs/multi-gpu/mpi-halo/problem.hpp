#pragma once

#include <warpcamp/lab/problem.hpp>

#include "../peer-halo/split_plate.hpp"
#include "mpi-halo.hpp"

namespace warpcamp::harness {

// The harness gives each rank its rows of every array: some of the grid, and one of the changes.
struct MpiHalo {
  using Function = decltype(lab::mpi_halo);
  static constexpr const char* size_names[] = {"rows", "cols", "sweeps", "ranks"};

  static Cases cases() { return split_plate::cases_for_ranks(); }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return scalar(static_cast<int>(test_case[index])); };
    return std::tuple{split_plate::grid_argument("grid", test_case, random),
                      split_plate::change_argument(test_case).in(Memory::host), size(0), size(1),
                      size(2)};
  }

  static void reference(double* grid, double* change, int rows, int cols, int sweeps) {
    *change = split_plate::relax(grid, rows, cols, sweeps);
  }

  static void review(Review& review, double* grid, double* change, int /*rows*/, int /*cols*/,
                     int /*sweeps*/) {
    split_plate::review_change(review, change, "MPI_Allreduce with MPI_MAX");
    split_plate::review_ranks(review, grid);
  }
};

}  // namespace warpcamp::harness

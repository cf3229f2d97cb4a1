#pragma once

#include <warpcamp/lab/problem.hpp>

#include "../peer-halo/split_plate.hpp"
#include "nvshmem-halo.hpp"

namespace warpcamp::harness {

// The harness gives each rank its rows of the grid. The reference knows nothing of ranks.
struct NvshmemHalo {
  using Function = decltype(lab::nvshmem_halo);
  static constexpr const char* size_names[] = {"rows", "cols", "sweeps", "ranks"};

  static Cases cases() { return split_plate::cases_for_ranks(); }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return scalar(static_cast<int>(test_case[index])); };
    return std::tuple{split_plate::grid_argument("grid", test_case, random), size(0), size(1),
                      size(2)};
  }

  static void reference(double* grid, int rows, int cols, int sweeps) {
    split_plate::relax(grid, rows, cols, sweeps);
  }

  static void review(Review& review, double* grid, int /*rows*/, int /*cols*/, int /*sweeps*/) {
    split_plate::review_ranks(review, grid);
  }
};

}  // namespace warpcamp::harness

#pragma once

#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "peer-halo.hpp"
#include "split_plate.hpp"

namespace warpcamp::harness {

// The reference knows nothing of parts: however the grid is cut, the answer is that of one device.
struct PeerHalo {
  using Function = decltype(lab::peer_halo);
  static constexpr const char* size_names[] = {"rows", "cols", "sweeps", "parts"};

  static Cases cases() {
    using split_plate::hot_edge;
    Cases all = {{{3, 4, 1, 1}},
                 {{6, 7, 3, 1}},
                 {{12, 5, 2, 2}},
                 {{6, 9, 3, 4}},    // one row each
                 {{13, 35, 4, 3}},  // 11 inner rows do not divide by 3
                 {{16, 7, 5, 6}},   // more parts than devices
                 {.sizes = {51, 64, 6, 4}, .scale = Scale::small, .counted = true},
                 {{77, 67, 19, 2}, Scale::small},
                 {{1100, 1027, 2, 4}, Scale::medium},
                 {{65'535, 65'535, 1, 4}, Scale::limit},
                 {{26, 40, 400, 4}, Scale::large, hot_edge},
                 {{512, 512, 100, 4}, Scale::large, hot_edge},
                 {{2051, 3001, 11, 3}, Scale::large}};
    for (Case& each : all) each.seconds = 60;  // Opening several GPUs takes a while.
    return all;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const auto size = [&](size_t index) { return scalar(static_cast<int>(test_case[index])); };
    return std::tuple{split_plate::grid_argument("grid", test_case, random), size(0), size(1),
                      size(2), size(3)};
  }

  static void reference(double* grid, int rows, int cols, int sweeps, int /*parts*/) {
    split_plate::relax(grid, rows, cols, sweeps);
  }

  static void review(Review& review, double* grid, int rows, int cols, int /*sweeps*/, int parts) {
    std::vector<int> seams;
    for (int part = 1; part < parts; ++part) seams.push_back(1 + part * (rows - 2) / parts);
    split_plate::review_grid(review, grid, seams);
    if (review.test_case().data != split_plate::hot_edge) return;
    std::vector<double> copy(grid, grid + static_cast<size_t>(rows) * cols);
    review.report("next_change", split_plate::relax(copy.data(), rows, cols, 1));
  }
};

}  // namespace warpcamp::harness

#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Four arrays are read and one is written. A row takes 7 operations down and 2 up.
  const auto grid = [](size_t rows, size_t east, size_t north) {
    const double elements = 1.0 * rows * east * north;
    return Workload{.test_case = {{rows, east * north}},
                    .bytes = 5 * sizeof(float) * elements,
                    .flops = 9 * elements};
  };
  const std::vector suite = {
      // A system for each column of a model of the air: global ones, from a quarter of a degree
      // to 2.5 degrees,
      grid(72, 576, 361), grid(37, 1440, 721), grid(137, 720, 361), grid(32, 288, 192),
      grid(26, 144, 96),
      // a regional one, the ocean and the soil,
      grid(50, 614, 428), grid(60, 320, 384), grid(8, 1440, 721),
      // and for each line of a cube, as alternating-direction methods have.
      grid(192, 192, 192), grid(128, 128, 128), grid(64, 64, 64)};
  return run(argc, argv, make_problem<Occupancy>(),
             {.goal = grid(64, 512, 512), .benchmarks = suite});
}

#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A pixel is used 25 times, but has to come from memory only once.
  const auto picture = [](size_t rows, size_t cols) {
    const double pixels = 1.0 * rows * cols;
    return Workload{.test_case = {{rows, cols}},
                    .bytes = 2 * sizeof(float) * pixels,
                    .flops = 2 * Blur::taps * pixels};
  };
  return run(argc, argv, make_problem<Blur>(),
             {.goal = picture(6144, 6144), .benchmarks = {picture(16384, 16384)}});
}

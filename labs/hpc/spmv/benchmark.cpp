#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // An entry is a column and a value. A row has its start, and an element each of x and y.
  const auto product = [](size_t rows, const char* kind, size_t nonzeros) {
    return Workload{.test_case = {.sizes = {rows, 0}, .data = kind},
                    .bytes = 1.0 * (sizeof(int) + sizeof(double)) * nonzeros +
                             1.0 * (sizeof(int) + 2 * sizeof(double)) * rows,
                    .flops = 2.0 * nonzeros};
  };
  const auto cube = [&](size_t side) {
    return product(side * side * side, sparse::seven_point, (7 * side - 6) * side * side);
  };
  const auto web = [&](size_t pages) {
    return product(pages, sparse::power_law, sparse::zipf_nonzeros(pages));
  };
  const auto band = [&](size_t rows) { return product(rows, sparse::band, 65 * rows - 32 * 33); };
  const std::vector suite = {cube(256),    cube(100),    cube(64),      cube(24),     web(1 << 22),
                             web(1 << 19), web(1 << 15), band(500'000), band(10'000), band(1000)};
  return run(argc, argv, make_problem<Spmv>(), {.goal = cube(160), .benchmarks = suite});
}

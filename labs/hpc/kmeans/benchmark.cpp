#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A distance needs one multiply-add for each coordinate, when it is taken as a dot product.
  const auto workload = [](size_t n, size_t dims, size_t k, size_t iterations) {
    // Planted clusters are far quicker to review, but take some room.
    const char* data = dims >= clouds::spelling_dims && dims <= 32 ? clouds::planted : "";
    return Workload{.test_case = {.sizes = {n, dims, k, iterations}, .data = data},
                    .bytes = 1.0 * n * (dims * sizeof(float) + sizeof(int)),
                    .flops = 2.0 * n * dims * k * iterations,
                    .ceiling = Ceiling::fp32};
  };
  const std::vector suite = {
      workload(1 << 20, 32, 256, 10), workload(512 * 512, 3, 16, 5),  // a picture's colours
      workload(640 * 480, 3, 256, 2), workload(1 << 18, 8, 256, 5),   // product quantisation
      workload(1 << 16, 16, 256, 5),  workload(20'000, 64, 1024, 2),
      workload(581'012, 54, 7, 5),  // forest cover types
      workload(70'000, 50, 10, 5),    workload(100'000, 2, 100, 5),
      workload(10'000, 32, 64, 5)};
  return run(argc, argv, make_problem<Kmeans>(),
             {.goal = workload(1 << 19, 32, 256, 2), .benchmarks = suite});
}

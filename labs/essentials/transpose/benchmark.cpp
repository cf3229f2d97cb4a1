#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t rows, size_t cols) {
    return Workload{.test_case = {{rows, cols}}, .bytes = 2.0 * sizeof(float) * rows * cols};
  };
  const std::vector suite = {
      workload(16384, 16384), workload(4096, 4096),  workload(1024, 1024), workload(256, 256),
      workload(4099, 3001),   workload(4096, 14336),  // the weights of a language model's layer,
      workload(50'257, 768),                          // and its embeddings
      workload(1080, 1920),                           // a picture
      workload(1 << 20, 32),                          // structures into arrays,
      workload(16, 1 << 20),                          // and back
  };
  return run(argc, argv, make_problem<Transpose>(),
             {.goal = workload(6144, 6144), .benchmarks = suite});
}

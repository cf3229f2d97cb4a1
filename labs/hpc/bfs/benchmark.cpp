#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  using namespace graphs;
  // Only the levels are compulsory traffic: a search may skip most of the edges. They all count
  // towards its rate, as in Graph500, though that counts an edge and its reverse as one.
  const auto workload = [](int vertices, const char* kind) {
    Random any(0);
    return Workload{.test_case = {.sizes = {static_cast<size_t>(vertices)}, .data = kind},
                    .bytes = 1.0 * sizeof(int) * vertices,
                    .items = static_cast<double>(recipe_for(kind, vertices, any).edges())};
  };
  const std::vector suite = {workload(1 << 21, power_law),       workload(1 << 18, power_law),
                             workload(1 << 14, power_law),       workload(1 << 20, web),
                             workload(4'000'000, uniform),       workload(100'000, uniform),
                             workload(4'000'000, sparse_arrows), workload(1400 * 1400, roads),
                             workload(300 * 300, roads),         workload(1024 * 1024, grid),
                             workload(160 * 160 * 160, mesh)};
  return run(argc, argv, make_problem<Bfs>(),
             {.goal = workload(100 * 100 * 100, mesh), .benchmarks = suite});
}

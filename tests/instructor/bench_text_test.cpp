#include <catch2/catch_test_macros.hpp>

#include "instructor/bench/bench_text.hpp"

namespace warpcamp::test {

TEST_CASE("bench keeps its columns apart with a long peer's name, and rates great and small") {
  Lab lab;
  lab.id = "search";
  lab.peer = "a library with a rather long name";
  lab.items = "edges";
  const auto row = [](const char* name, double seconds) {
    return BenchRow{.workload = "n = 8",
                    .name = name,
                    .figures = {{Metric::seconds, seconds},
                                {Metric::flops_per_second, 2e9 / seconds},
                                {Metric::items_per_second, 4e8 / seconds}}};
  };
  CHECK(bench_text(lab, {row("solution", 0.05), row("vendor", 0.001)}, {}) == R"(
search   n = 8
                                                  time  spread           rate  vs peer  of ceiling
  solution                                   50.000 ms       -   40.0 GFLOP/s        -           -     8,000,000,000 edges/s
  vendor: a library with a rather long name   1.000 ms       -    2.0 TFLOP/s        -           -   400,000,000,000 edges/s
)");
}

}  // namespace warpcamp::test

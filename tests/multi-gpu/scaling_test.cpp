#include "checker/trial.hpp"

#include <catch2/catch_test_macros.hpp>

namespace warpcamp::test {
namespace {

TEST_CASE("only parts that have a GPU each are compared with one part") {
  for (const char* name : {"parts", "ranks"}) {
    const harness::Problem problem{.size_names = {"n", name}};
    const harness::Case four{.sizes = {100, 4}};
    CHECK(harness::parts_of(problem, four) == 4);
    CHECK(harness::scaling_baseline(problem, four, 4).value().sizes ==
          std::vector<std::size_t>{100, 1});
    CHECK_FALSE(harness::scaling_baseline(problem, four, 3));
    CHECK_FALSE(harness::scaling_baseline(problem, {.sizes = {100, 1}}, 4));
  }
  CHECK_FALSE(harness::scaling_baseline({.size_names = {"rows", "cols"}}, {.sizes = {100, 4}}, 8));
}

TEST_CASE("four GPUs that are three times as fast as one are 75% efficient") {
  CHECK(harness::scaling_efficiency(6, 2, 4) == 0.75);
}

}  // namespace
}  // namespace warpcamp::test

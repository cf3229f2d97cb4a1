// `check spmv --input`, through the real command line.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "labs/input_files.hpp"
#include "labs/passing_report.hpp"

namespace warpcamp::test {

using Catch::Matchers::WithinAbs;

TEST_CASE("spmv multiplies by the public matrices, and solves the one that it can") {
  need_a_device();
  const User user;
  const auto bus = passing_report(user, "spmv", public_file("494_bus.mtx")).at("results");
  CHECK(bus.at("nonzeros") == 1666);
  CHECK_THAT(bus.at("norm").get<double>(), WithinAbs(2198.665256, 1e-6));
  CHECK(bus.at("residual").get<double>() < 1e-6);
  const auto karate = passing_report(user, "spmv", public_file("karate.mtx")).at("results");
  CHECK(karate.at("nonzeros") == 156);
  CHECK_THAT(karate.at("norm").get<double>(), WithinAbs(34.813790, 1e-6));
  CHECK(karate.at("iterations") == 0);
}

}  // namespace warpcamp::test

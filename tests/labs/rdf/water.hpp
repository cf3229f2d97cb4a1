#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <nlohmann/json.hpp>

#include "support/cli.hpp"

namespace warpcamp::test {

/// Holds a report on water.dcd to the known entropies. It expects a chart, which needs libgd.
inline void check_water(const nlohmann::json& report) {
  using Catch::Matchers::WithinAbs;
  CHECK_THAT(report.at("results").at("s2").get<double>(), WithinAbs(-1.8867, 0.0005));
  CHECK_THAT(report.at("results").at("s2bond").get<double>(), WithinAbs(-5.6223, 0.0005));
  CHECK(fs::exists(report.at("pictures").at("g").get<std::string>()));
}

}  // namespace warpcamp::test

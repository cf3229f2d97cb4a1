#pragma once

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "support/cli.hpp"

namespace warpcamp::test {

/// What `check --json` says of a lab's solution on `input`, which it must pass.
inline nlohmann::json passing_report(const User& user, const char* lab, const fs::path& input) {
  const Printed printed = user.run({"check", lab, "--solution", "--json", "--input", input});
  INFO(printed.out << printed.err);
  REQUIRE(printed.status == 0);
  return printed.json();
}

}  // namespace warpcamp::test

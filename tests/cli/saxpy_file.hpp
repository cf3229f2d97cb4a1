#pragma once

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <string>

#include "support/cli.hpp"

namespace warpcamp::test {

/// A right answer to saxpy, with more code in the kernel (on line 6) or after its launch (line 10).
inline std::string saxpy_file(const std::string& in_kernel = {}, const std::string& on_host = {}) {
  return "#include <cstdio>\n"
         "#include \"saxpy.hpp\"\n"
         "__global__ void kernel(float a, const float* x, float* y, size_t n) {\n"
         "  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;\n"
         "  if (i < n) y[i] += a * x[i];\n  " +
         in_kernel +
         "\n}\n"
         "void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {\n"
         "  kernel<<<(n + 255) / 256, 256, 0, gpu.stream>>>(a, x, y, n);\n  " +
         on_host + "\n}\n";
}

/// Saves `source` as the user's saxpy.cu, and checks it.
inline Printed check_saxpy(const User& user, const std::string& source) {
  user.save(user.workspace() / "saxpy.cu", source);
  return user.run({"check", "saxpy", "--json", "--seed", "7"});
}

inline nlohmann::json first_finding(const Printed& printed) {
  INFO(printed.out << printed.err);
  REQUIRE(printed.status == 1);
  REQUIRE(printed.json().at("verdict") == "fail");
  return printed.json().at("findings").at(0);
}

inline bool says(const nlohmann::json& finding, const std::string& words) {
  UNSCOPED_INFO(finding.dump());
  return finding.dump().find(words) != std::string::npos;
}

}  // namespace warpcamp::test

#include "checker/faults.hpp"

#include <catch2/catch_test_macros.hpp>

namespace warpcamp::harness {
namespace {

Outcome read_report(const std::string& printed) {
  Outcome outcome{.printed = printed};
  read_sanitizer_report(outcome);
  return outcome;
}

TEST_CASE("a clean sanitizer report passes, and leaves the program's own output") {
  const auto outcome =
      read_report("========= COMPUTE-SANITIZER\nhello\n========= ERROR SUMMARY: 0 errors\n");
  CHECK(outcome.passed());
  CHECK(outcome.printed == "hello");
}

TEST_CASE("a sanitizer that could not run is not a clean one") {
  CHECK_FALSE(read_report("").unchecked.empty());
  CHECK_FALSE(
      read_report("========= Error: Device not supported.\n========= ERROR SUMMARY: 1 error\n")
          .unchecked.empty());
}

TEST_CASE("a sanitizer's first error becomes a finding with its lines") {
  const auto overrun = read_report(R"(========= COMPUTE-SANITIZER
========= Invalid __global__ read of size 4 bytes
=========     at saxpy_kernel(float, const float *, float *, unsigned long)+0xd0 in saxpy.cu:8
=========     by thread (1,0,0) in block (0,0,0)
=========
========= ERROR SUMMARY: 255 errors
)")
                           .findings.at(0);
  CHECK(overrun.kind == Kind::out_of_bounds);
  CHECK(overrun.line == 8);
  CHECK(overrun.message ==
        "compute-sanitizer: Invalid __global__ read of size 4 bytes by thread (1,0,0) in block "
        "(0,0,0)");

  const auto race = read_report(R"(========= COMPUTE-SANITIZER
========= Error: Race reported between Write access at f(float *)+0x1a0 in transpose.cu:21
=========     and Read access at f(float *)+0x3c0 in transpose.cu:29 [4 hazards]
=========
========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)
)")
                        .findings.at(0);
  CHECK(race.kind == Kind::race);
  CHECK(race.line == 21);
  CHECK(race.other_line == 29);
}

}  // namespace
}  // namespace warpcamp::harness

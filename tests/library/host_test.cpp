#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>
#include <warpcamp/compare.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/timing.hpp>

using Catch::Matchers::ContainsSubstring;

TEST_CASE("an error names the file, the line and the likely cause") {
  CHECK_NOTHROW(warpcamp::check(cudaSuccess));
  const int line = __LINE__ + 2;
  try {
    warpcamp::check(cudaErrorMisalignedAddress);
    FAIL("nothing was thrown");
  } catch (const warpcamp::CudaError& error) {
    CHECK(error.code() == cudaErrorMisalignedAddress);
    CHECK_THAT(error.what(), ContainsSubstring("host_test.cpp:" + std::to_string(line) + ": ") &&
                                 ContainsSubstring("cudaErrorMisalignedAddress") &&
                                 ContainsSubstring("A float4 needs 16 bytes"));
  }
}

TEST_CASE("compare counts the wrong elements and finds the first") {
  const std::vector<float> actual = {1, 2.5, 3, 5};
  const std::array<double, 4> expected = {1, 2, 3, 4};
  const auto exact = warpcamp::compare(actual, expected);
  CHECK_FALSE(exact);
  CHECK(exact.wrong == 2);
  CHECK(exact.first_wrong == 1);
  CHECK(exact.largest_error == 1);
  CHECK(warpcamp::compare(actual, expected, {.absolute = 0.5}).wrong == 1);
  CHECK(warpcamp::compare(actual, expected, {.relative = 0.25}));
  CHECK_THROWS_AS(warpcamp::compare(actual, std::vector<float>(3)), std::length_error);
}

TEST_CASE("NaN never passes, and infinity only as itself") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const warpcamp::Tolerance loose{.absolute = 1e30, .relative = 1};
  CHECK_FALSE(loose.admits(NAN, 1));
  CHECK_FALSE(loose.admits(NAN, NAN));
  CHECK_FALSE(loose.admits(infinity, 1));
  CHECK_FALSE(loose.admits(1, infinity));
  CHECK(loose.admits(infinity, infinity));
  CHECK(std::isnan(
      warpcamp::compare(std::vector{NAN, 9.0F}, std::vector{1, 1}, loose).largest_error));
}

TEST_CASE("64-bit integers are compared exactly") {
  constexpr std::int64_t large = std::int64_t{1} << 60;
  CHECK_FALSE(warpcamp::compare(std::vector{large + 1}, std::vector{large}));
}

TEST_CASE("a timing's median and spread ignore an outlier") {
  const auto timing = warpcamp::summarize({1000, 3, 5, 4, 2});
  CHECK(timing.median == 4);
  CHECK(timing.fastest == 2);
  CHECK(timing.spread == 0.5);
  CHECK(timing.per_second(8) == 2);
  CHECK(warpcamp::summarize({1, 2}).median == 1.5);
  CHECK_THROWS_AS(warpcamp::summarize({}), std::invalid_argument);
}

#include <catch2/catch_test_macros.hpp>

#include "checker/tasks.hpp"

namespace warpcamp::harness {

TEST_CASE("a time is impossible only past what the GPU was measured to do") {
  const Workload copy{.bytes = 1e9};
  // The clocks that Jetson Orin reports give 42 GB/s, and it moves 153.
  CHECK(least_seconds(copy, {.peak_bytes_per_second = 42e9}, 153e9, 153e9) < 1e9 / 153e9);
  CHECK(least_seconds(copy, {.peak_bytes_per_second = 42e9}, 153e9, 153e9) > 1e9 / 306e9);

  const Workload pairs{.flops = 1e12, .ceiling = Ceiling::fp32};
  const Device boosted{.peak_bytes_per_second = 1e12, .peak_fp32_flops = 10e12};
  CHECK(least_seconds(pairs, boosted, 1e12, 13e12) < 1e12 / 13e12);
  CHECK(least_seconds(pairs, boosted, 1e12, 13e12) > 1e12 / 52e12);
}

TEST_CASE("a reported time stands unless the clock outside clearly denies it") {
  CHECK(credible_seconds(100e-6, 560e-6, 300e-6) == 100e-6);
  CHECK(credible_seconds(100e-6, -390e-6, -500e-6) == 100e-6);
  CHECK(credible_seconds(100e-6, 5300e-6, 300e-6) > 4.9e-3);
}

}  // namespace warpcamp::harness

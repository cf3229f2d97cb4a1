// What the timer reads is shown by benchmarks/ceilings.cu. These tests assert no time.
#include <catch2/catch_test_macros.hpp>
#include <warpcamp/error.hpp>

#include "need_gpu.hpp"
#include "timed_work.hpp"

TEST_CASE("measure runs the work once a sample, even if the work synchronises") {
  need_gpu();
  const auto [timing, calls] = measure_counting_kernel(2, 5);
  CHECK(calls == 7);
  CHECK(timing.samples == 5);
}

TEST_CASE("measure throws rather than time a launch that was refused") {
  need_gpu();
  CHECK_THROWS_AS(measure_refused_launch(), warpcamp::CudaError);
}

TEST_CASE("every ceiling can be measured") {
  need_gpu();
  CHECK(has_all_ceilings());
}

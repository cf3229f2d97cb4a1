// Counters, leaks and names. The expected counts are worked out by hand.
#include <catch2/generators/catch_generators.hpp>

#include "simulated.hpp"

TEST_CASE_METHOD(Simulated, "sectors follow the stride") {
  const auto [stride, sectors] = GENERATE(std::pair{1, 4}, std::pair{2, 8}, std::pair{32, 32});
  kernels::increment(zeros(64 * stride), {.grid = 2}, stride);
  const auto result = activity();
  CHECK(result.metrics.at("global_load_sectors_per_request") == sectors);
  CHECK(result.metrics.at("global_store_sectors_per_request") == sectors);
  CHECK(result.metrics.at("global_efficiency") == 4.0 / sectors);
  CHECK(result.metrics.at("global_bytes") == 4 * sectors * 32);
  CHECK(result.metrics.at("global_bytes_over_minimum") == sectors / 4.0);
  CHECK(result.metrics.at("bank_conflict_factor") == 1);
  CHECK(result.metrics.at("threads_launched") == 64);
  CHECK(result.kernels == std::vector<std::string>{"kernels::increment_kernel(int*, int)"});
  REQUIRE(result.lines.size() == 2);
  CHECK(result.lines[0].where.file.ends_with("kernels.cu"));
  CHECK(result.lines[0].where.line == 6);
  CHECK(result.lines[0].requests == 2);
}

TEST_CASE_METHOD(Simulated, "the picture shows the wasted bytes") {
  kernels::increment(zeros(128), {}, 4);
  CHECK_THAT(activity().lines.at(0).picture,
             ContainsSubstring("|####............####............| lanes 2-3"));
}

TEST_CASE_METHOD(Simulated, "bank conflicts follow the stride") {
  const auto [stride, passes] =
      GENERATE(std::pair{0, 1}, std::pair{2, 2}, std::pair{32, 32}, std::pair{33, 1});
  kernels::stride_shared(zeros(32), stride);
  const auto result = activity();
  CHECK(result.metrics.at("shared_requests") == 2);
  CHECK(result.metrics.at("bank_conflict_factor") == passes);
  CHECK_THAT(result.lines.at(0).picture, ContainsSubstring("|" + std::string(passes, '#') + "|"));
}

TEST_CASE_METHOD(Simulated, "neighbouring shared loads count as one wide load") {
  kernels::sum_neighbours(zeros(32));
  const auto metrics = activity().metrics;
  CHECK(metrics.at("shared_requests") == 5);
  CHECK(metrics.at("bank_conflict_factor") == 1);
}

TEST_CASE_METHOD(Simulated, "atomics are counted by lane, shuffles and constants by warp") {
  kernels::mix(zeros(1));
  const auto metrics = activity().metrics;
  CHECK(metrics.at("shared_atomics") == 32);
  CHECK(metrics.at("global_atomics") == 1);
  CHECK(metrics.at("shuffles") == 1);
  CHECK(metrics.at("constant_loads") == 1);
  CHECK(activity().metrics.at("shuffles") == 0);
}

TEST_CASE_METHOD(Simulated, "loads that are issued together share one wait") {
  const bool together = GENERATE(false, true);
  kernels::load_four(zeros(256), together);
  CHECK(activity().metrics.at("load_bytes_per_wait") == (together ? 16 : 4));
}

TEST_CASE_METHOD(Simulated, "an asynchronous copy reads global memory, beside other work") {
  kernels::copy_asynchronously(zeros(256));
  const auto metrics = activity().metrics;
  CHECK(metrics.at("async_copy_bytes") == 512);
  CHECK(metrics.at("global_bytes") == 512 + 128);
  CHECK(metrics.at("shared_requests") == 2);
  CHECK(metrics.at("work_beside_copies") == 0.25);
  CHECK(metrics.at("block_shared_bytes") == 512);
  CHECK(metrics.at("prefetches") == 32);
}

TEST_CASE_METHOD(Simulated, "occupancy is that of the launch which has the least") {
  int* y = zeros(256);
  const auto occupancy_of = [&](std::initializer_list<kernels::Shape> launches) {
    for (const kernels::Shape& shape : launches) kernels::increment(y, shape);
    return activity().metrics.at("occupancy");
  };
  CHECK(occupancy_of({{.block = 256}}) == 1);
  CHECK(occupancy_of({{.block = 32}}) == 0.5);
  CHECK(occupancy_of({{.block = 256, .shared_bytes = 40'960}}) == 0.5);
  CHECK(occupancy_of({{.block = 256}, {.block = 32, .shared_bytes = 40'960}, {.block = 64}}) ==
        0.0625);
  CHECK(occupancy_of({}) == 0);
}

TEST_CASE_METHOD(Simulated, "arithmetic is counted by its kind") {
  kernels::calculate(zeros(256));
  const auto metrics = activity().metrics;
  CHECK(metrics.at("flops") == 64);
  for (const char* once_a_lane : {"divisions", "special_functions", "conversions"})
    CHECK(metrics.at(once_a_lane) == 32);
  CHECK(metrics.at("barriers") == 1);
  CHECK(metrics.at("votes") == 1);
}

TEST_CASE_METHOD(Simulated, "blocks are neighbours if they store within a page") {
  const auto [stride, share] = GENERATE(std::pair{1023, 1}, std::pair{1024, 0});
  kernels::store_apart(zeros(4096), stride);
  CHECK(activity().metrics.at("neighbour_store_share") == share);
}

TEST_CASE_METHOD(Simulated, "a leak is reported once, with its line, unless it is named") {
  void* named = nullptr;
  void* leaked = nullptr;
  cudaMalloc(&named, 8);
  warpcamp::sim::name_allocation(named, "named", 4);
  const int line = __LINE__ + 1;
  for (int i = 0; i < 3; ++i) cudaMalloc(&leaked, 100);
  const auto result = activity();
  CHECK(result.metrics.at("allocated_bytes") == 300);
  const auto& leaks = result.leaks;
  REQUIRE(leaks.size() == 1);
  CHECK(leaks[0].where.line == line);
  CHECK_THAT(leaks[0].message,
             ContainsSubstring("300 bytes") && ContainsSubstring("3 allocations"));
  CHECK(activity().leaks.empty());
}

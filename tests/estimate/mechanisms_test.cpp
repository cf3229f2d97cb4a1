// What the estimate names as the cause, and the tricks that make it quick.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "estimate/estimate.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

Forecast forecast_of(const User& user, const std::string& id, const fs::path& file) {
  const Lab lab = find_lab(id);
  return forecast({lab, 0, user.folder()}, {"yours", file}, read_model("h200"));
}

// The goal workload has 2^25 elements.
Forecast forecast_saxpy(const std::string& kernels, const std::string& host) {
  const User user;
  return forecast_of(
      user, "saxpy",
      user.save("saxpy.cu",
                "#include \"saxpy.hpp\"\n" + kernels +
                    "\nvoid lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {" +
                    host + "}\n"));
}

TEST_CASE("what limits the occupancy is named") {
  const auto [file, limit] = GENERATE(table<std::string, std::string>(
      {{"tests/estimate/seen/saxpy/eight-thread-blocks.cu", "block size"},
       {"labs/essentials/occupancy/solution.cu", "shared memory"},
       {"solutions/cooperative-groups/2-turn-back.cu", "registers"}}));
  const User user;
  const fs::path path = course_folder() / file;
  const Forecast forecast = forecast_of(user, path.parent_path().filename(), path);
  CHECK(forecast.estimate.parts.at(0).occupancy_limit == limit);
}

TEST_CASE("a slow answer is told its cause, and the line") {
  using enum Bottleneck;
  const auto [lab, name, limit, words] =
      GENERATE(table<std::string, std::string, Bottleneck, std::string>(
          {{"transpose", "unpadded-square-block", bank_conflicts, "tile[tx][ty]"},
           {"histogram", "global-atomics", global_atomics, "atomicAdd"},
           {"reduce", "shared-atomic", shared_atomics, "atomicAdd(&total"},
           {"kmeans", "direct-with-atomics", uncoalesced, "points[i * dims + d] - "},
           {"reduce", "one-block", too_few_blocks, "x[i]"},
           {"softmax", "double-pow", fp64, "pow("},
           {"saxpy", "thread-per-element", dram, "y[i]"},
           {"saxpy", "eight-thread-blocks", block_starts, ""},
           {"saxpy", "launch-per-slice", launches, ""}}));
  CAPTURE(name);
  const fs::path file = course_folder() / "tests/estimate/seen" / lab / (name + ".cu");
  const Estimate estimate = forecast_of(User(), lab, file).estimate;
  CHECK(name_of(estimate.limit) == name_of(limit));
  const std::vector<CostlyLine>& lines = estimate.parts.at(0).lines;
  REQUIRE(lines.empty() == words.empty());
  if (!lines.empty()) CHECK(contains(split_lines(read_file(file)).at(lines[0].line - 1), words));
}

TEST_CASE("a loop that is cut short counts in full, also as a triangle or around a barrier") {
  const auto [loops, flops_each] = GENERATE(table<std::string, double>(
      {{"for (size_t i = 0; i < n; ++i) v = fmaf(v, a, a);", 2.0 * (1 << 25)},
       {"for (int i = n / 16; i > 0; --i) { v = fmaf(v, a, a); __syncthreads(); }",
        2.0 * (1 << 21)},
       {"for (int i = 0; i < n / 8192; ++i) for (int j = 0; j < i; ++j) v = fmaf(v, a, a);",
        4096.0 * 4095}}));
  CAPTURE(loops);
  const Forecast result =
      forecast_saxpy("__global__ void k(float a, float* y, size_t n) { float v = y[threadIdx.x];" +
                         loops + "y[threadIdx.x] = v; }",
                     "k<<<1, 128, 0, gpu.stream>>>(a, y, n);");
  CHECK(result.estimate.parts.at(0).flops == Catch::Approx(128 * flops_each).epsilon(0.02));
}

TEST_CASE("what the sample has not written looks like what it has") {
  // Left as zeros, the counts would make the second kernel do nothing.
  const Forecast result =
      forecast_saxpy(R"(
      __global__ void count(int* counts) { counts[blockIdx.x * 256 + threadIdx.x] = 100; }
      __global__ void work(const int* counts, float* y, float a, size_t n) {
        const size_t i = blockIdx.x * 256 + threadIdx.x;
        float v = a;
        for (int left = counts[n - 1 - i]; left > 0; --left) v = fmaf(v, a, a);
        y[i] = v;
      })",
                     "int* counts = gpu.scratch<int>(n); count<<<n / 256, 256>>>(counts); work<<<n "
                     "/ 256, 256>>>(counts, y, a, n);");
  CHECK(result.estimate.parts.at(0).flops == Catch::Approx(200.0 * (1 << 25)));
}

TEST_CASE("a barrier of the whole grid does not hold up the sample") {
  const Forecast result =
      forecast_saxpy(R"(#include <cooperative_groups.h>
      __global__ void k(float* y) {
        for (int i = 0; i < 50; ++i) { y[blockIdx.x] *= 2; cooperative_groups::this_grid().sync(); }
      })",
                     "void* arguments[] = {&y}; cudaLaunchCooperativeKernel((void*)k, "
                     "gpu.sm_count, 32, arguments);");
  REQUIRE(result.declined.empty());
  CHECK(result.estimate.parts.at(0).flops == Catch::Approx(50 * 32 * 132));
}

TEST_CASE("the roof is that of the kernel's own arithmetic") {
  const User user;
  for (const auto& [id, roof] : {std::pair{"sgemm", "fp32's 63"},
                                 {"jacobi", "fp64's 33"},
                                 {"tensor-cores", "fp16 tensor cores' 898"},
                                 {"fp8-gemm", "8-bit tensor cores' 1796"}}) {
    const Forecast result = forecast_of(user, id, find_lab(id).solution().source);
    CHECK(contains(forecast_text(result, {.width = 400}), roof));
  }
}

TEST_CASE("a warp that arrives at a barrier holds nobody up with what it does afterwards") {
  // With no jump in its work, the first warp ends it before the simulator turns to the second.
  const auto seconds_with = [](const std::string& barrier) {
    const std::string work = R"(
        #pragma unroll
        for (int i = 0; i < 2000; ++i) v = fmaf(v, a, a);
        y[threadIdx.x] = v; })";
    return forecast_saxpy(
               "__global__ void k(float a, float* y) { float v = y[threadIdx.x];" + barrier + work,
               "k<<<1, 64, 0, gpu.stream>>>(a, y);")
        .estimate.seconds;
  };
  const std::string hand_over = R"(
      asm volatile("bar.arrive 1, 64;" : "+f"(v) :: "memory");
      else asm volatile("bar.sync 1, 64;" : "+f"(v) :: "memory");)";
  const double alone = seconds_with("");
  for (const char* arriving : {"if (threadIdx.x < 32)", "if (threadIdx.x >= 32)"})
    CHECK(seconds_with(arriving + hand_over) == Catch::Approx(alone).epsilon(0.02));
}

TEST_CASE("work from a queue is declined, and not guessed") {
  const Forecast result = forecast_saxpy(
      R"(
      __global__ void k(int* next, float* y, int n) {
        for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) y[i] *= 2;
      })",
      "int* next = gpu.scratch<int>(1); cudaMemset(next, 0, 4); k<<<1000, 32>>>(next, y, n);");
  CHECK(contains(result.declined, "from a queue"));
  CHECK(result.estimate.seconds == 0);
}

TEST_CASE("so is a short queue, whose jobs one thread draws for its block") {
  const Forecast result = forecast_saxpy(
      R"(
      __global__ void k(int* next, float* y) {
        __shared__ int job;
        while (true) {
          if (threadIdx.x == 0) job = atomicAdd(next, 1);
          __syncthreads();
          if (job >= 20) return;
          y[job * 32 + threadIdx.x] *= 2;
          __syncthreads();
        }
      })",
      "int* next = gpu.scratch<int>(1); cudaMemset(next, 0, 4); k<<<20, 32>>>(next, y);");
  CHECK(contains(result.declined, "from a queue"));
}

}  // namespace
}  // namespace warpcamp::test

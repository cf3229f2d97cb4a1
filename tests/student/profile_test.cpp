// The recordings are of an H100, made by recorded/record.sh.
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "common/text.hpp"
#include "engine/build/compiler.hpp"
#include "profile/limit.hpp"
#include "profile/nsight.hpp"
#include "support/course.hpp"

namespace warpcamp::test {
namespace {

std::string recording(const std::string& name) { return read_file(RECORDED "/" + name + ".csv"); }

Limit recorded_limit(const std::string& name, const std::string& lab_id) {
  const Lab lab = find_lab(lab_id);
  const auto source = lab.solution().source;
  const auto lines = read_lines(recording(name + ".source"), source,
                                [&](const auto& named) { return real_file(named, source, lab); });
  return diagnose_hardware(read_kernels(recording(name + ".raw")).at(0), lines).limit;
}

// A kernel of 300 us whose units are this busy, with many atomics that never meet in a warp.
Limit limit_beside_atomics(double l1_percent, double sm_percent,
                           const SourceLine& line = {"kmeans.cu", 9}) {
  const ProfiledKernel kernel{
      .metrics = {{"gpu__time_duration.sum", 300'000},
                  {"l1tex__throughput.avg.pct_of_peak_sustained_active", l1_percent},
                  {"sm__throughput.avg.pct_of_peak_sustained_elapsed", sm_percent}}};
  const Figures counts = {{global_atomics_column, 17e6},
                          {"L1 Wavefronts Shared", 1e6},
                          {"L1 Wavefronts Shared Ideal", 1e6}};
  return diagnose_hardware(kernel, {{line, counts}}).limit;
}

}  // namespace

TEST_CASE("Nsight Compute's output gives each known limit, and its line") {
  const Limit bandwidth = recorded_limit("bandwidth", "saxpy");
  CHECK(bandwidth.name == "memory bandwidth");
  CHECK(bandwidth.line == 10);

  // Loads take 4 sectors and stores 32, where 4 and 4 would do.
  const Limit uncoalesced = recorded_limit("uncoalesced", "transpose");
  CHECK(uncoalesced.name == "uncoalesced access");
  CHECK(contains(uncoalesced.evidence, "4.5 times"));
  CHECK(uncoalesced.line == 29);

  // One for each of 1,056 x 256 threads.
  const Limit atomics = recorded_limit("atomics", "reduce");
  CHECK(atomics.name == "global atomics");
  CHECK(contains(atomics.evidence, "270,336"));
  CHECK(atomics.line == 32);
}

TEST_CASE("a kernel in a header is blamed on that header's line") {
  const Limit limit = recorded_limit("header", "peer-halo");
  CHECK(limit.file.ends_with("peer-halo/slab.cuh"));
  CHECK(limit.line == 39);
}

TEST_CASE("code with no line information still has its limit named") {
  const Limit limit = recorded_limit("directives", "directives");
  CHECK(limit.name == "global atomics");
  CHECK(limit.evidence == "Threads make 85,121,037 of them.");
}

TEST_CASE("atomics are not blamed while another unit is the busy one") {
  CHECK(limit_beside_atomics(10, 5).name == "global atomics");
  CHECK(limit_beside_atomics(65, 79).name == "instructions");
  CHECK(limit_beside_atomics(87, 63).name == "L1 and shared memory");
}

TEST_CASE("a limit with no line of the user's points to none") {
  CHECK(limit_beside_atomics(10, 5).evidence.ends_with("most of all here:"));
  CHECK(limit_beside_atomics(10, 5, {}).evidence == "Threads make 17,000,000 of them.");
}

TEST_CASE("the simulator blames atomics by their share of the instructions") {
  const auto waste_with = [](double atomics) {
    const Metrics metrics = {{Metric::kernel_launches, 1},      {Metric::blocks_launched, 8},
                             {Metric::warp_instructions, 1000}, {Metric::lane_instructions, 32'000},
                             {Metric::global_efficiency, 1},    {Metric::global_atomics, atomics}};
    return diagnose_counts({.metrics = metrics}).limit;
  };
  CHECK(waste_with(4).name.empty());
  CHECK(contains(waste_with(3200).evidence, "one in every 10 instructions"));
}

TEST_CASE("the simulator shows the occupancy beside what it follows from") {
  const Metrics metrics = {
      {Metric::occupancy, 0.1875}, {Metric::registers, 40}, {Metric::block_shared_bytes, 16'384}};
  const auto readings = diagnose_counts({.metrics = metrics}).readings;
  CHECK(readings.back().value == "19%, with 40 registers a thread and 16,384 shared bytes a block");
}

TEST_CASE("launches are summed by kernel, and the longest comes first") {
  const std::string saxpy = recording("bandwidth.raw");
  const auto kernels = read_kernels(saxpy + saxpy + recording("atomics.raw"));
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[0].name == "reduce_kernel");
  CHECK(kernels[1].launches == 2);
  CHECK(std::lround(kernels[1].seconds * 1e6) == 282);
  CHECK(read_kernels("==WARNING== No kernels were profiled.\n").empty());
}

TEST_CASE("a profiler that cannot work is told apart from code that fails") {
  CHECK(contains(nsight_problem("==ERROR== ERR_NVGPUCTRPERM - no permission\n"),
                 "NVreg_RestrictProfilingToAdminUsers=0"));
  CHECK(contains(nsight_problem("==ERROR== Failed to initialize the profiler\n"),
                 "Failed to initialize"));
  CHECK(nsight_problem("==ERROR== The application returned an error code (1).\n").empty());
}

}  // namespace warpcamp::test

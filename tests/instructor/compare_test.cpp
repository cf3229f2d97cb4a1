#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/build/installation.hpp"
#include "engine/check/passes.hpp"
#include "instructor/bench/comparison.hpp"
#include "instructor/bench/suite.hpp"
#include "samples.hpp"
#include "support/course.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void save_run(const User& user, const fs::path& folder, const SampleRun& run) {
  user.save(folder / (run.lab + ".json"), bench_json(run));
}

Printed compare_folders(const User& user, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"bench", "--compare", "old", "--with", "new"});
  return user.run(more);
}

}  // namespace

TEST_CASE("a comparison fails only on a slowdown past the noise") {
  const auto [microseconds, spread, verdict] =
      GENERATE(table<double, double, std::string>({{101.9, 0.001, "same"},
                                                   {102.1, 0.001, "slower"},
                                                   {109, 0.05, "same"},
                                                   {111, 0.05, "slower"},
                                                   {50, 0.001, "faster"}}));
  const User user;
  save_run(user, "old", {"saxpy", {{"solution", 100, spread}, {"vendor", 80}}});
  save_run(user, "new", {"saxpy", {{"solution", microseconds, spread}, {"vendor", 80}}});
  const Printed printed = compare_folders(user, {"--json"});
  CHECK(printed.status == (verdict == "slower" ? 1 : 0));
  const auto rows = printed.json().at("comparison").at("rows");
  CHECK(rows.at(0).at("verdict") == verdict);
  CHECK(rows.at(1).at("verdict") == "same");
}

TEST_CASE("a comparison says what is missing on either side") {
  const User user;
  save_run(user, "old", {"saxpy", {{"solution", 100}, {"1-gone", 90}, {"2-broken", 80}}});
  save_run(user, "old", {"scan", {{"solution", 100}}});
  save_run(user, "new", {"saxpy", {{"solution", 100}, {"2-broken", 0}, {"3-added", 70}}});
  save_run(user, "new", {"reduce", {{"solution", 100}}});
  const Printed printed = compare_folders(user);
  CHECK(printed.status == 0);
  CHECK_THAT(
      printed.out,
      ContainsSubstring(
          "Timed only in the old results:\n  saxpy/1-gone at n = 1,000\n"
          "  saxpy/2-broken at n = 1,000\n  all of scan\n"
          "Timed only in the new results:\n  saxpy/3-added at n = 1,000\n  all of reduce\n"));
  CHECK_THAT(compare_folders(user, {"saxpy"}).out, !ContainsSubstring("scan"));
  CHECK(compare_folders(user, {"scan"}).status == 3);
}

TEST_CASE("a suite is summed up by its geometric mean and its worst shape") {
  const auto row = [](const char* shape, const char* name, double share) {
    return BenchRow{shape, name, {{Metric::share_of_peer, share}}};
  };
  const auto suite = across_shapes({row("a", "1-rung", 8),
                                    row("a", "2-once", 9),
                                    row("a", "vendor", 1),
                                    row("a", "vendor-cccl", 1),
                                    row("b", "1-rung", 0.5),
                                    row("b", "vendor", 1),
                                    row("b", "vendor-cccl", 1),
                                    {"c", "1-rung"}});
  REQUIRE(suite.size() == 1);
  CHECK(suite[0].name == "1-rung");
  CHECK(suite[0].shapes == 2);
  CHECK(std::abs(suite[0].mean - 2) < 1e-9);
  CHECK(suite[0].worst == 0.5);
  CHECK(suite[0].worst_workload == "b");
}

TEST_CASE("a user's file is no peer, however its name begins") {
  CHECK(BenchRow{"a", "vendor-cccl"}.is_peer());
  CHECK_FALSE(BenchRow{"a", "vendor-like"}.is_peer());
}

TEST_CASE("two GPUs are compared only on request") {
  const User user;
  save_run(user, "old", {.lab = "saxpy", .times = {{"solution", 100}}, .gpu = "Older GPU"});
  save_run(user, "new", {"saxpy", {{"solution", 50}}});
  const Printed refused = compare_folders(user);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, ContainsSubstring("Older GPU") && ContainsSubstring("--across-gpus"));
  const Printed allowed = compare_folders(user, {"--across-gpus"});
  CHECK(allowed.status == 0);
  CHECK_THAT(allowed.out, ContainsSubstring("The GPU differs: Older GPU then, Test GPU now."));
}

TEST_CASE("old results that cannot be used are refused before anything is timed") {
  const User user;
  const std::string whole = bench_json({"saxpy", {{"solution", 100}}});
  std::string cause;
  SECTION("none") {
    user.save("old/other.json", "{}");
    cause = "no results";
  }
  SECTION("cut short") {
    user.save("old/saxpy.json", whole.substr(0, whole.size() - 5));
    cause = "Cannot read the results in old/saxpy.json";
  }
  SECTION("a negative time") {
    save_run(user, "old", {"saxpy", {{"solution", -1}}});
    cause = "cannot be -";
  }
  SECTION("two of one lab") {
    user.save("old/saxpy.json", whole);
    user.save("old/saxpy copy.json", whole);
    cause = "hold results of saxpy";
  }
  const Printed printed = user.run({"bench", "--compare", "old"});
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(cause));
}

TEST_CASE("new results never replace those that they are compared with") {
  const User user;
  const fs::path folder = user.folder() / "old";
  save_run(user, "old", {"saxpy", {{"solution", 100}}});
  fs::create_directory_symlink(folder, user.folder() / "link");
  const auto old = read_side(GENERATE(true, false) ? folder : folder / "saxpy.json", {});
  CHECK(folder_sparing(old, folder) == folder / "new");
  CHECK(folder_sparing(old, user.folder() / "link") == user.folder() / "link/new");
  CHECK(folder_sparing(old, user.folder() / "other") == user.folder() / "other");
}

TEST_CASE("a step is timed under its own name, so that its results can lie beside its lab's") {
  if (!has_simulator()) SKIP("The simulator stands in for a GPU, up to the first sample.");
  const User user;
  const Lab step = find_lab("saxpy:vectors");
  const Runner runner{.lab = step, .cache = user.workspace()};
  runner.prepare(true);
  const Pass pass{.target = simulator_target,
                  .task = Task::bench,
                  .benchmark_flags = {"--benchmark_filter=^$"}};
  CHECK_THROWS_WITH(runner.run(pass, {step.solution()}),
                    ContainsSubstring("No benchmark of saxpy:vectors "));
}

}  // namespace warpcamp::test

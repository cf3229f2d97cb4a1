#include <catch2/catch_test_macros.hpp>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/isolation/gpu_pool.hpp"
#include "engine/isolation/mounts.hpp"
#include "engine/isolation/sandbox.hpp"

namespace warpcamp::test {

TEST_CASE("a time limit ends a program that sleeps, and one whose child spins") {
  CHECK(run({.arguments = {"sleep", "600"}}, 0.2).timed_out);
  CHECK(run({.arguments = {"sh", "-c", "while :; do :; done & wait"}}, 0.2).timed_out);
}

TEST_CASE("two loans never share a GPU") {
  GpuPool pool({"test-a", "test-b"}, 1);
  const GpuPool::Loan first(pool);
  for (int turn = 0; turn < 2; ++turn) {
    CHECK(GpuPool::Loan(pool).environment() != first.environment());
  }
}

TEST_CASE("a course inside a visible prefix is hidden, and a toolchain inside that is shown") {
  const TemporaryFolder folder;
  const std::string prefix = fs::canonical(folder.path());
  fs::create_directories(prefix + "/course/tools");
  Mounts mounts;
  mounts.show(prefix + "/course/tools");
  mounts.hide(prefix + "/course");
  mounts.show(prefix);
  const std::string tools = prefix + "/course/tools";
  CHECK(contains(
      join(mounts.options(2, false), " "),
      join({"--ro-bind", prefix, prefix, "--tmpfs", prefix + "/course", "--ro-bind", tools, tools},
           " ")));
}

TEST_CASE("where AppArmor stops bubblewrap, the advice is a profile for that very program") {
  CHECK(contains(sandbox_advice("/opt/my bin/bwrap", true),
                 "\"/opt/my bin/bwrap\" flags=(unconfined) {\n  userns,"));
  CHECK_FALSE(contains(sandbox_advice("/usr/bin/bwrap", false), "AppArmor"));
}

}  // namespace warpcamp::test

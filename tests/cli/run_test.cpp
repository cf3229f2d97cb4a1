#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

constexpr const char* program = R"(#include <cstdio>
#include <cstdlib>
__global__ void greet(int* slots) {
  slots[threadIdx.x] = 1;
  if (threadIdx.x == 2) printf("thread %d\n", threadIdx.x);
}
int main(int, char** argv) {
  int* slots;
  cudaMalloc(&slots, 4 * sizeof(int));
  greet<<<1, atoi(argv[1])>>>(slots);
  cudaFree(slots);
  return atoi(argv[2]);
}
)";

TEST_CASE("run passes on a program's arguments, output and status") {
  need_a_device();
  const User user;
  const auto printed = user.run({"run", user.save("my $program.cu", program), "--", "4", "42"});
  CHECK(printed.out == "thread 2\n");
  CHECK(printed.status == 42);
}

TEST_CASE("run on the simulator stops at a finding, and names the user's file") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  const auto printed =
      user.run({"run", user.save("overrun.cu", program), "--device", "sim", "--", "5", "0"});
  CAPTURE(printed.err);
  CHECK(printed.status == 1);
  CHECK(printed.err.find("overrun.cu:4") != std::string::npos);
}

TEST_CASE("run names a header beside the program") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  const fs::path file = user.save("main.cu", "#include \"whole.cuh\"\n");
  user.save("whole.cuh", program);
  const Printed overrun = user.run({"run", file, "--device", "sim", "--", "5", "0"});
  CHECK(overrun.err.starts_with("whole.cuh:4: "));
  user.save("whole.cuh", "#error not yet\n");
  CHECK(contains(user.run({"run", file, "--device", "sim"}).err, "whole.cuh:1   #error not yet"));
}

}  // namespace
}  // namespace warpcamp::test

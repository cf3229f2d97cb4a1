#include "common/process.hpp"

#include <catch2/catch_test_macros.hpp>
#include <csignal>

namespace warpcamp {
namespace {

TEST_CASE("arguments reach a program as they are") {
  CHECK(run({.arguments = {"printf", "%s", "$HOME `id` \"; exit 1"}}).output ==
        "$HOME `id` \"; exit 1");
}

TEST_CASE("each way for a program to end is told apart") {
  CHECK(run({.arguments = {"sh", "-c", "exit 7"}}).status == 7);
  CHECK(run({.arguments = {"sh", "-c", "kill -TERM $$"}}).signal == SIGTERM);
  CHECK(run({.arguments = {"/no/such/program"}}).status == not_found_status);
  CHECK(run({.arguments = {"sleep", "1000"}}, 0.05).timed_out);
}

TEST_CASE("a flood of output is cut, and does not block the program") {
  const Exit exit =
      run({.arguments = {"head", "-c", "20000000", "/dev/zero"}, .output_limit = 100});
  CHECK(exit.succeeded());
  CHECK(exit.output.size() == 100);
}

}  // namespace
}  // namespace warpcamp

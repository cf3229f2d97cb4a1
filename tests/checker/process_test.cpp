#include "common/process.hpp"

#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <csignal>
#include <thread>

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

TEST_CASE("a slow listener hears all the output, also past the limit and after the end") {
  std::string heard;
  Command command{.arguments = {"sh", "-c", "printf first; sleep 0.1; printf ', last'"},
                  .output_limit = 1};
  command.on_output = [&](std::string_view text) {
    if (heard.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(500));
    heard += text;
  };
  CHECK(run(command).output == "f");
  CHECK(heard == "first, last");
}

}  // namespace
}  // namespace warpcamp

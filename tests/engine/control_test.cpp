#include <sys/wait.h>

#include <catch2/catch_test_macros.hpp>
#include <future>
#include <mutex>
#include <thread>

#include "cli/saxpy_file.hpp"
#include "engine/check/check.hpp"

namespace warpcamp::test {

TEST_CASE("a check tells of its progress, and can be cancelled in a call that never ends") {
  need_a_device();
  const User user;
  const Lab lab = find_lab("saxpy");
  const fs::path sign = user.folder() / "running";
  const fs::path file = user.save(
      "saxpy.cu", "#include <unistd.h>\n" +
                      saxpy_file("", "fopen(\"" + sign.string() + "\", \"w\"); pause();"));

  std::mutex mutex;
  std::vector<ProgressEvent> events;
  std::stop_source stop;
  const Control control{[&](const ProgressEvent& event) {
                          const std::scoped_lock lock(mutex);
                          if (event.text.starts_with("Checking")) events.push_back(event);
                        },
                        stop.get_token()};
  // With time limits of a day, only the cancellation can end it.
  const Runner runner{.lab = lab, .cache = user.workspace(), .control = control, .slowdown = 1e4};
  auto check = std::async(std::launch::async, [&] { return check_file(runner, file, {}); });
  while (!fs::exists(sign) &&
         check.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
  }
  stop.request_stop();
  CHECK_THROWS_AS(check.get(), Cancelled);
  REQUIRE(events.size() == 2);
  CHECK(events[0].type == ProgressEvent::Type::started);
  CHECK(events[1].type == ProgressEvent::Type::finished);
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);  // No child is left.

  // What was cancelled leaves nothing in the cache that the next check would trust.
  user.save("saxpy.cu", saxpy_file());
  CHECK_THROWS_AS(check_file(runner, file, {}), Cancelled);
  CHECK(check_file({lab, 7, user.workspace()}, file, {}).status() == Status::passed);
}

}  // namespace warpcamp::test

#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

namespace warpcamp {

/// The exit status of every command.
enum class Status { passed = 0, failed = 1, bad_usage = 2, unchecked = 3 };

/// The status of several checks together: a failure counts for more than a check that could not
/// run.
inline Status combined(Status a, Status b) {
  return a == Status::failed || b == Status::failed ? Status::failed : std::max(a, b);
}

/// Ends the command with a message for the user.
struct Refusal : std::runtime_error {
  Refusal(Status exit_status, const std::string& message)
      : std::runtime_error(message), status(exit_status) {}
  Status status;
};

/// Ends work that its caller has asked to stop.
struct Cancelled : std::exception {};

}  // namespace warpcamp

#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

namespace warpcamp {

/// The exit status of every command.
enum class Status { passed = 0, failed = 1, bad_usage = 2, unchecked = 3 };

/// The status of several checks: a failure counts for more than a check that could not run.
inline Status combined(Status a, Status b) {
  return a == Status::failed || b == Status::failed ? Status::failed : std::max(a, b);
}

/// Ends the command with a message for the user.
struct Refusal : std::runtime_error {
  Refusal(Status exit_status, const std::string& message)
      : std::runtime_error(message), status(exit_status) {}
  Status status;
};

/// The user has to ask for something else. Further arguments are formatted into the message.
inline Refusal misuse(const std::string& message) { return {Status::bad_usage, message}; }
template <class First, class... Rest>
Refusal misuse(fmt::format_string<const First&, const Rest&...> message, const First& first,
               const Rest&... rest) {
  return misuse(fmt::format(message, first, rest...));
}

/// This machine cannot do it.
inline Refusal inability(const std::string& message) { return {Status::unchecked, message}; }
template <class First, class... Rest>
Refusal inability(fmt::format_string<const First&, const Rest&...> message, const First& first,
                  const Rest&... rest) {
  return inability(fmt::format(message, first, rest...));
}

/// Ends work that its caller has asked to stop.
struct Cancelled : std::exception {};

}  // namespace warpcamp

#include "cli/terminal/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

void show_progress(const ProgressEvent& event) {
  using enum ProgressEvent::Type;
  constexpr std::string_view wipe_line = "\r\033[K";
  static std::mutex mutex;
  static std::chrono::steady_clock::time_point last_logged;
  static bool is_in_narrated_line = false;
  const std::scoped_lock lock(mutex);
  if (event.type == narration) {
    if (!is_in_narrated_line && is_terminal(STDERR_FILENO)) fmt::print(stderr, wipe_line);
    fmt::print("{}", printable(event.text));
    std::fflush(stdout);
    is_in_narrated_line = !event.text.ends_with('\n');
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (event.type == started) last_logged = now;
  const std::string line =
      event.type == finished ? "" : printable(event.text + "... " + event.detail);
  std::fflush(stdout);
  if (event.type == notice || event.type == forewarning) {
    fmt::print(stderr, "{}{}\n", is_in_narrated_line ? "\n" : "", printable(event.text));
  } else if (is_in_narrated_line) {
    return;  // Progress would wipe it.
  } else if (is_terminal(STDERR_FILENO)) {
    fmt::print(stderr, "{}{}", wipe_line, fitted(line, terminal_layout().width - 1));
  } else if (event.type == advanced && now - last_logged > std::chrono::seconds(10)) {
    last_logged = now;
    fmt::print(stderr, "{}\n", line);
  }
}

}  // namespace

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

bool has_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

std::size_t terminal_width() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
  const long columns = std::strtol(variable("COLUMNS").c_str(), nullptr, 10);
  return columns > 0 ? std::min(columns, 1000L) : 100;
}

Layout terminal_layout() {
  return {std::clamp<std::size_t>(terminal_width(), 40, 100), has_colour()};
}

Control terminal_control() { return {show_progress}; }

}  // namespace warpcamp::cli

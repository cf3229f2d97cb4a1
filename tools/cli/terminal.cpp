#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

std::string styled(std::string_view text, Style style) {
  const char* no_color = std::getenv("NO_COLOR");
  if (!is_terminal(STDOUT_FILENO) || (no_color != nullptr && *no_color != '\0')) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text);
}

std::size_t text_width() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return 100;
  return std::clamp<std::size_t>(size.ws_col, 40, 100);
}

std::string wrapped(std::string_view text, std::size_t indent) {
  const std::size_t width = text_width() - indent;
  std::string result;
  for (const std::string& line : split_lines(text)) {
    for (std::string_view rest = line; !rest.empty();) {
      std::size_t end = rest.size() <= width ? rest.size() : rest.rfind(' ', width);
      if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
      result.append(indent, ' ').append(rest.substr(0, end)).append("\n");
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return result;
}

std::string indented(std::string_view text, std::size_t indent) {
  std::string result;
  for (const std::string& line : split_lines(text)) {
    result.append(line.empty() ? 0 : indent, ' ').append(line).append("\n");
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result(text);
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; };
  std::ranges::replace_if(result, is_control, '?');
  return result;
}

Progress::Progress(std::string activity) : activity_(std::move(activity)) { update({}); }

Progress::~Progress() {
  if (is_terminal(STDERR_FILENO)) fmt::print(stderr, "{}", wipe_line);
}

void Progress::update(std::string_view detail) {
  const std::scoped_lock lock(mutex_);
  const std::string line = fmt::format("{}... {}", activity_, detail);
  const auto now = std::chrono::steady_clock::now();
  if (is_terminal(STDERR_FILENO)) {
    std::fflush(stdout);
    fmt::print(stderr, "{}{}", wipe_line, line.substr(0, text_width() - 1));
  } else if (now - last_logged_ > std::chrono::seconds(10)) {
    last_logged_ = now;
    fmt::print(stderr, "{}\n", line);
  }
}

}  // namespace warpcamp::cli

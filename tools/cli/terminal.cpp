#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

// The bytes of the UTF-8 character that `text` starts with, or 0 if it starts with none.
std::size_t character_bytes(std::string_view text) {
  const auto ones = [](unsigned char byte) { return std::countl_one(byte); };
  const std::size_t length = ones(text.front());
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  const auto continues = [&](char byte) { return ones(byte) == 1; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

bool is_control(std::string_view character) {
  if (character == "\n" || character == "\t") return false;
  return character < " " || character == "\x7F" || (character >= "\u0080" && character < "\u00A0");
}

}  // namespace

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool has_colour() {
  const char* no_color = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_color == nullptr || *no_color == '\0');
}

std::string styled(std::string_view text, Style style) {
  if (!has_colour()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text);
}

std::size_t terminal_width() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
  const char* given = std::getenv("COLUMNS");
  const long columns = given == nullptr ? 0 : std::strtol(given, nullptr, 10);
  return columns > 0 ? std::min(columns, 1000L) : 100;
}

std::size_t text_width() { return std::clamp<std::size_t>(terminal_width(), 40, 100); }

std::size_t display_width(std::string_view text) {
  // fmt knows which characters are wide, and shows it in how much it pads.
  const std::size_t field = text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string_view fitted(std::string_view text, std::size_t columns) {
  std::size_t end = 0;
  while (end < text.size()) {
    const std::size_t bytes = std::max<std::size_t>(character_bytes(text.substr(end)), 1);
    const std::size_t width = bytes == 1 ? 1 : display_width(text.substr(end, bytes));
    if (width > columns) break;
    columns -= width;
    end += bytes;
  }
  return text.substr(0, end);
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
  std::string result;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_bytes(text));
    result += character.empty() || is_control(character) ? "?" : character;
    text.remove_prefix(std::max<std::size_t>(character.size(), 1));
  }
  return result;
}

Progress::Progress(std::string activity) : activity_(std::move(activity)) { update({}); }

Progress::~Progress() {
  if (is_terminal(STDERR_FILENO)) fmt::print(stderr, "{}", wipe_line);
}

void Progress::update(std::string_view detail) {
  const std::scoped_lock lock(mutex_);
  const std::string line = printable(fmt::format("{}... {}", activity_, detail));
  const auto now = std::chrono::steady_clock::now();
  if (is_terminal(STDERR_FILENO)) {
    std::fflush(stdout);
    fmt::print(stderr, "{}{}", wipe_line, fitted(line, text_width() - 1));
  } else if (now - last_logged_ > std::chrono::seconds(10)) {
    last_logged_ = now;
    fmt::print(stderr, "{}\n", line);
  }
}

}  // namespace warpcamp::cli

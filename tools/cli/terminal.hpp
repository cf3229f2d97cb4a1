#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace warpcamp::cli {

enum class Style {
  bold = 1,
  dim = 2,
  italic = 3,
  underline = 4,
  red = 31,
  green = 32,
  yellow = 33,
  cyan = 36
};

/// Whether the descriptor leads to a terminal that understands escape codes.
bool is_terminal(int descriptor);

bool has_colour();

/// Plain unless standard output is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style);

/// The terminal's width; without one, COLUMNS or 100.
std::size_t terminal_width();

/// How wide prose may be.
std::size_t text_width();

/// The columns that unstyled UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// The longest start of `text` that fits in `columns` and splits no character.
std::string_view fitted(std::string_view text, std::size_t columns);

/// Breaks `text` at spaces, and starts every line with `indent` spaces and ends it with a newline.
std::string wrapped(std::string_view text, std::size_t indent);

/// Indents lines whose layout matters, such as a picture's.
std::string indented(std::string_view text, std::size_t indent);

/// Replaces control characters, so that what a user's code prints cannot command the terminal, and
/// bytes that are not UTF-8.
std::string printable(std::string_view text);

/// Says on standard error what is being waited for: on a terminal in one line that is wiped
/// afterwards, and elsewhere only once the wait is long.
class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::string_view detail);

 private:
  std::string activity_;
  std::chrono::steady_clock::time_point last_logged_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

}  // namespace warpcamp::cli

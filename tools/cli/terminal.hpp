#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace warpcamp::cli {

enum class Style { bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Plain unless standard output is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style);

/// How wide prose may be.
std::size_t text_width();

/// Breaks `text` at spaces, and starts every line with `indent` spaces and ends it with a newline.
std::string wrapped(std::string_view text, std::size_t indent);

/// Indents lines whose layout matters, such as a picture's.
std::string indented(std::string_view text, std::size_t indent);

/// Replaces control characters, so that what a user's code prints cannot command the terminal.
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

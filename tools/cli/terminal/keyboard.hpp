#pragma once

#include <chrono>
#include <string>

namespace warpcamp::cli {

/// Reads keys as they are pressed, without echo. The terminal is put back as it was when this is
/// destroyed, when a signal ends the program, and while Ctrl-Z has it stopped. One at a time.
class Keyboard {
 public:
  static constexpr char end_of_input = '\x04';  ///< Ctrl-D, or a terminal that has gone

  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// Waits up to `patience` for some keys. Input that is not a terminal may end, and gives no more.
  std::string read(std::chrono::milliseconds patience);

 private:
  bool is_terminal_;
  bool has_ended_ = false;
};

}  // namespace warpcamp::cli

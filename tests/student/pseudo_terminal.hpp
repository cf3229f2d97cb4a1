#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "support/cli.hpp"

namespace warpcamp::test {

/// The command line, running in a terminal of its own.
class PseudoTerminal {
 public:
  PseudoTerminal(const User& user, std::vector<std::string> arguments, int columns = 100);
  PseudoTerminal(const PseudoTerminal&) = delete;
  PseudoTerminal& operator=(const PseudoTerminal&) = delete;
  ~PseudoTerminal();

  void type(const std::string& keys) const;
  void send_signal(int signal) const;

  /// Waits for `text`, and gives what was printed from the last such wait up to its end.
  std::string read_until(const std::string& text);

  /// Waits for the end, and gives the exit status as a shell would.
  int finish();

  /// What no wait has taken yet.
  const std::string& unread() const { return unread_; }

  /// Whether the terminal echoes and reads whole lines, as a shell expects to find it.
  bool is_restored() const;

 private:
  bool read_more();

  Descriptor terminal_;
  pid_t id_ = 0;
  std::string unread_;
};

}  // namespace warpcamp::test

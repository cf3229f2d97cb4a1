#include "pseudo_terminal.hpp"

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <cstdlib>

namespace warpcamp::test {

PseudoTerminal::PseudoTerminal(const User& user, std::vector<std::string> arguments, int columns) {
  arguments.insert(arguments.begin(), cli_program());
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  const winsize size{.ws_row = 50, .ws_col = static_cast<unsigned short>(columns)};
  int terminal = -1;
  id_ = static_cast<pid_t>(check_system(forkpty(&terminal, nullptr, nullptr, &size), "forkpty"));
  if (id_ == 0) {
    // A test runner may ignore these, and its children would inherit that.
    for (const int signal : {SIGINT, SIGHUP, SIGTERM}) std::signal(signal, SIG_DFL);
    unsetenv("NO_COLOR");
    setenv("TERM", "xterm", 1);
    setenv("WARPCAMP_WORKSPACE", user.workspace().c_str(), 1);
    for (const auto& [name, value] : user.environment) setenv(name.c_str(), value.c_str(), 1);
    if (chdir(user.folder().c_str()) == 0) execv(argv[0], argv.data());
    _exit(127);
  }
  terminal_ = Descriptor(terminal);
}

PseudoTerminal::~PseudoTerminal() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void PseudoTerminal::type(const std::string& keys) const {
  check_system(write(terminal_.get(), keys.data(), keys.size()), "typing");
}

void PseudoTerminal::send_signal(int signal) const { kill(id_, signal); }

bool PseudoTerminal::read_more() {
  constexpr int patience_milliseconds = 10 * 60 * 1000;  // The first check may have to build.
  pollfd output{.fd = terminal_.get(), .events = POLLIN};
  if (poll(&output, 1, patience_milliseconds) <= 0) FAIL("Nothing more came after:\n" << unread_);
  std::array<char, 4096> buffer{};
  const auto count = read(terminal_.get(), buffer.data(), buffer.size());
  if (count > 0) unread_.append(buffer.data(), count);
  return count > 0;
}

std::string PseudoTerminal::read_until(const std::string& text) {
  while (unread_.find(text) == std::string::npos) {
    if (!read_more()) FAIL("It ended without printing \"" << text << "\":\n" << unread_);
  }
  std::string taken = unread_.substr(0, unread_.find(text) + text.size());
  unread_.erase(0, taken.size());
  return taken;
}

int PseudoTerminal::finish() {
  while (read_more()) {
  }
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool PseudoTerminal::is_restored() const {
  termios mode{};
  check_system(tcgetattr(terminal_.get(), &mode), "tcgetattr");
  return (mode.c_lflag & ECHO) != 0 && (mode.c_lflag & ICANON) != 0;
}

}  // namespace warpcamp::test

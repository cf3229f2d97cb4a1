#include "cli/terminal/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace warpcamp::cli {
namespace {

constexpr std::array leaving_signals = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                        SIGPIPE, SIGABRT, SIGSEGV, SIGTSTP};

// Signal handlers can reach only what is global.
termios usual_mode;
termios key_mode;
std::array<struct sigaction, NSIG> earlier_actions;

void set_mode(const termios& mode) { tcsetattr(STDIN_FILENO, TCSANOW, &mode); }

// Does what the signal would have done, with the terminal restored. Only Ctrl-Z comes back.
void restore_and_pass_on(int signal) {
  const int saved_errno = errno;
  set_mode(usual_mode);
  struct sigaction ours{};
  sigaction(signal, &earlier_actions[signal], &ours);
  std::raise(signal);
  if (signal == SIGTSTP) {
    sigaction(signal, &ours, nullptr);
    set_mode(key_mode);
  }
  errno = saved_errno;
}

}  // namespace

Keyboard::Keyboard() : is_terminal_(tcgetattr(STDIN_FILENO, &usual_mode) == 0) {
  if (!is_terminal_) return;
  key_mode = usual_mode;
  key_mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  key_mode.c_cc[VMIN] = 1;
  key_mode.c_cc[VTIME] = 0;

  struct sigaction action{};
  action.sa_handler = restore_and_pass_on;
  action.sa_flags = SA_NODEFER | SA_RESTART;
  for (const int signal : leaving_signals) {
    sigaction(signal, nullptr, &earlier_actions[signal]);
    if (earlier_actions[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  set_mode(key_mode);
}

Keyboard::~Keyboard() {
  if (!is_terminal_) return;
  set_mode(usual_mode);
  for (const int signal : leaving_signals) sigaction(signal, &earlier_actions[signal], nullptr);
}

std::string Keyboard::read(std::chrono::milliseconds patience) {
  pollfd input{.fd = has_ended_ ? -1 : STDIN_FILENO, .events = POLLIN};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return {};
  std::array<char, 64> buffer{};
  const auto count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count <= 0) {
    has_ended_ = true;
    return is_terminal_ ? std::string{end_of_input} : "";
  }
  // An arrow or function key sends an escape and then letters, which are not keys of their own.
  const std::string keys(buffer.data(), count);
  return keys.substr(0, keys.find('\033'));
}

}  // namespace warpcamp::cli

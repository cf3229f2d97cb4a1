#include "checker/trial.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include <warpcamp/lab/case.hpp>

namespace warpcamp::harness {
namespace {

thread_local const std::string* running_here = nullptr;
std::atomic<const std::string*> begun_last;  // for threads that the lab's code has started

void say_where(int signal) {
  if (const std::string* place = running_here != nullptr ? running_here : begun_last.load()) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, place->data(), place->size());
  }
  std::raise(signal);
}

}  // namespace

void run_lab_code(const char* part, const std::string& label, const std::function<void()>& code) {
  thread_local std::array<char, 1 << 16> spare_stack;  // The crash may be the stack's overflow.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = say_where;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }

  const std::string place = fmt::format("It was in the lab's own {}(), with {}.", part, label);
  const auto leave = [](const std::string* left) {
    running_here = nullptr;
    begun_last.compare_exchange_strong(left, nullptr);
  };
  const std::unique_ptr<const std::string, decltype(leave)> running(begun_last = running_here =
                                                                        &place);
  try {
    code();
  } catch (const BadInput&) {
    throw;
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} That threw: {}", place, error.what()));
  }
}

}  // namespace warpcamp::harness

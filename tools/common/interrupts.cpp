#include "common/interrupts.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace warpcamp {
namespace {

std::mutex leftovers_mutex;
std::atomic<int> interrupt = 0;
sem_t interrupted;  // Posting to it is nearly all that a signal handler may do.

Leftovers& all_leftovers() {
  static auto* all = new Leftovers;  // Static temporary folders may outlive a static set.
  return *all;
}

void on_interrupt(int signal) {
  interrupt = signal;
  sem_post(&interrupted);
}

void clear_away_and_end() {
  while (sem_wait(&interrupted) != 0) {
  }
  const std::scoped_lock lock(leftovers_mutex);
  for (const pid_t group : all_leftovers().process_groups) kill(-group, SIGTERM);
  for (const std::filesystem::path& path : all_leftovers().paths) {
    // A compiler that is still dying may write one more file.
    std::error_code error;
    for (int tries = 20; std::filesystem::remove_all(path, error), error && tries > 0; --tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
  std::signal(interrupt, SIG_DFL);
  std::raise(interrupt);
}

}  // namespace

LeftoversLock::LeftoversLock() : lock_(leftovers_mutex), leftovers_(all_leftovers()) {
  if (interrupt == 0) return;
  lock_.unlock();
  while (true) pause();
}

void handle_interrupts() {
  sem_init(&interrupted, 0, 0);
  std::thread(clear_away_and_end).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace warpcamp

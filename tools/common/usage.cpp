#include "common/usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

namespace warpcamp {
namespace {

// A process may end at any moment, and then its files read as empty.
std::string proc_text(const std::filesystem::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

// The fields after the program's name, which may itself hold spaces and brackets.
std::istringstream stat_fields(const std::filesystem::path& folder) {
  const std::string text = proc_text(folder / "stat");
  return std::istringstream(text.substr(text.rfind(')') + 1));
}

double cpu_seconds_of(const std::filesystem::path& process) {
  constexpr int fields_before_times = 11;
  std::istringstream fields = stat_fields(process);
  std::string skipped;
  for (int i = 0; i < fields_before_times; ++i) fields >> skipped;
  double ticks = 0;
  // User and system time: its own, and then those of the children that have ended.
  for (int i = 0; i < 4; ++i) {
    if (double part = 0; fields >> part) ticks += part;
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

std::size_t memory_of(const std::filesystem::path& thread) {
  const std::string status = proc_text(thread / "status");
  std::size_t kilobytes = 0;
  for (const std::string label : {"\nRssAnon:", "\nRssShmem:", "\nVmSwap:"}) {
    const auto at = status.find(label);
    if (at != std::string::npos) kilobytes += std::stoull(status.substr(at + label.size()));
  }
  return kilobytes * 1024;
}

}  // namespace

Usage usage_of(pid_t root) {
  constexpr std::size_t most_threads = 4096;
  Usage usage{.processes = {root}};
  for (std::size_t i = 0; i < usage.processes.size() && usage.threads < most_threads; ++i) {
    const std::filesystem::path process = "/proc/" + std::to_string(usage.processes[i]);
    usage.cpu_seconds += cpu_seconds_of(process);
    std::size_t memory = 0;
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(process / "task", gone), end;
         thread != end && usage.threads < most_threads; thread.increment(gone)) {
      ++usage.threads;
      char state = 0;
      stat_fields(*thread) >> state;
      usage.wants_to_run |= state == 'R' || state == 'D';
      if (memory == 0) memory = memory_of(*thread);  // A thread that has ended shows none.
      std::istringstream children(proc_text(thread->path() / "children"));
      for (pid_t child = 0; children >> child;) usage.processes.push_back(child);
    }
    usage.memory_bytes += memory;
  }
  return usage;
}

void FairClock::tick() {
  // Even a program that never gets a core has to run out of time in the end.
  constexpr double least_share = 0.01;
  const Usage usage = usage_of(root_);
  const auto now = std::chrono::steady_clock::now();
  const double passed = std::chrono::duration<double>(now - std::exchange(last_tick_, now)).count();
  const double worked = usage.cpu_seconds - cpu_seconds_.value_or(usage.cpu_seconds);
  cpu_seconds_ = usage.cpu_seconds;
  memory_bytes_ = usage.memory_bytes;
  // If this tick is late, we were held up ourselves and cannot tell for how long it has slept.
  const double least = std::min(passed, tick_seconds) * (usage.wants_to_run ? least_share : 1);
  seconds_ += std::clamp(worked, least, passed);
}

}  // namespace warpcamp

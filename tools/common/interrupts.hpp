// Ends the program at Ctrl-C, a closed pipe or any other request to stop, leaving nothing behind.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <mutex>
#include <set>

namespace warpcamp {

/// What such an end has to clear away.
struct Leftovers {
  std::set<pid_t> process_groups;
  std::set<std::filesystem::path> paths;
};

/// Never returns once the end has begun, so that nothing new is started, and nothing reported of
/// the programs that it has stopped.
class LeftoversLock {
 public:
  LeftoversLock();
  Leftovers* operator->() const { return &leftovers_; }

 private:
  std::unique_lock<std::mutex> lock_;
  Leftovers& leftovers_;
};

inline void stay_if_interrupted() { const LeftoversLock lock; }

void handle_interrupts();

}  // namespace warpcamp

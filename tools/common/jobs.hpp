#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace warpcamp {

/// Calls `job` for each index below `count`, at most `at_once` at a time. Rethrows what one throws.
inline void run_jobs(std::size_t count, std::size_t at_once,
                     const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(std::min(count, at_once));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (auto index = next++; index < count; index = next++) job(index);
    });
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace warpcamp

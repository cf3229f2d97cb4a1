#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <string>
#include <vector>

namespace warpcamp {

/// Host memory that can still be had, within the limit of our container or job if it has one.
std::size_t available_memory();

/// What CUDA_VISIBLE_DEVICES calls each of the `count` GPUs that CUDA has found.
std::vector<std::string> visible_gpu_names(int count);

/// How many compilers or simulators may run at once, given the cores and memory that we may use.
int parallel_jobs();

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

#include "common/machine.hpp"

#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "common/text.hpp"

namespace warpcamp {

std::size_t available_memory() {
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word && word != "MemAvailable:";) {
  }
  std::size_t kilobytes = 0;
  meminfo >> kilobytes;
  std::size_t bytes = kilobytes * 1024;

  // Docker sets its limit on our own control group, Slurm on one above it.
  std::string group;
  std::getline(std::ifstream("/proc/self/cgroup"), group);
  std::filesystem::path folder = "/sys/fs/cgroup";
  for (const auto& part : std::filesystem::path(group.substr(group.rfind(':') + 1))) {
    folder /= part.relative_path();
    if (std::size_t limit = 0; std::ifstream(folder / "memory.max") >> limit) {
      bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

std::vector<std::string> visible_gpu_names(int count) {
  auto names = split(variable("CUDA_VISIBLE_DEVICES"), ',');
  while (std::ssize(names) < count) names.push_back(std::to_string(names.size()));
  return {names.begin(), names.begin() + count};
}

int parallel_jobs() {
  constexpr std::size_t bytes_per_job = std::size_t{700} << 20;  // nvcc on a file that uses Thrust
  cpu_set_t cores;
  const std::size_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return static_cast<int>(std::clamp<std::size_t>(available_memory() / bytes_per_job, 1, count));
}

}  // namespace warpcamp

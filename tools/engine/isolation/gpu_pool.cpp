#include "engine/isolation/gpu_pool.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "common/text.hpp"
#include "engine/check/devices.hpp"

namespace warpcamp {
namespace {

constexpr const char* visible_gpus = "CUDA_VISIBLE_DEVICES";

fs::path lock_path_of(std::string gpu) {
  // Slurm gives each job GPUs of its own, and may number them all from 0.
  const char* job = std::getenv("SLURM_JOB_ID");
  std::ranges::replace(gpu, '/', '-');
  return fs::temp_directory_path() /
         fmt::format("warpcamp-gpu-{}-{}-{}.lock", getuid(), job != nullptr ? job : "", gpu);
}

}  // namespace

std::vector<std::string> gpus_like(const Probe& first) {
  const char* chosen = std::getenv(visible_gpus);
  std::istringstream names(chosen != nullptr ? chosen : "");
  std::vector<std::string> gpus;
  for (int index = 0; index < first.device_count; ++index) {
    std::string name = std::to_string(index);
    if (chosen != nullptr) std::getline(names, name, ',');
    if (index > 0) {
      const Probe probe = probe_gpu({}, {{visible_gpus, name}});
      if (!probe.problem.empty() || probe.device.name != first.device.name) continue;
    }
    gpus.push_back(name);
  }
  return gpus;
}

GpuPool::GpuPool(std::vector<std::string> gpus, std::size_t per_loan)
    : free_(std::move(gpus)), per_loan_(std::min(per_loan, free_.size())) {}

GpuPool::Loan::Loan(GpuPool& pool) : pool_(pool) {
  {
    std::unique_lock lock(pool.mutex_);
    pool.returned_.wait(lock, [&] { return pool.free_.size() >= pool.per_loan_; });
    while (gpus_.size() < pool.per_loan_) {
      gpus_.push_back(pool.free_.back());
      pool.free_.pop_back();
    }
  }
  std::ranges::sort(gpus_);  // Everyone locks in the same order, so nobody deadlocks.
  try {
    for (const std::string& gpu : gpus_) locks_.push_back(lock_file(lock_path_of(gpu)));
  } catch (...) {
    release();
    throw;
  }
}

GpuPool::Loan::~Loan() { release(); }

void GpuPool::Loan::release() {
  locks_.clear();
  const std::scoped_lock lock(pool_.mutex_);
  pool_.free_.insert(pool_.free_.end(), gpus_.begin(), gpus_.end());
  pool_.returned_.notify_all();
}

std::map<std::string, std::string> GpuPool::Loan::environment() const {
  return {{visible_gpus, join(gpus_, ",")}};
}

}  // namespace warpcamp

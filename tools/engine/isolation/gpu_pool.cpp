#include "engine/isolation/gpu_pool.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "common/files.hpp"
#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/check/devices.hpp"

namespace warpcamp {
namespace {

constexpr const char* visible_gpus = "CUDA_VISIBLE_DEVICES";

fs::path lock_path_of(std::string gpu) {
  // Slurm gives each job GPUs of its own, and may number them all from 0.
  std::ranges::replace(gpu, '/', '-');
  return fs::temp_directory_path() /
         fmt::format("warpcamp-gpu-{}-{}-{}.lock", getuid(), variable("SLURM_JOB_ID"), gpu);
}

}  // namespace

std::vector<std::string> gpus_like(const Probe& first) {
  std::vector<std::string> gpus = visible_gpu_names(first.device_count);
  std::erase_if(gpus, [&, known = gpus.front()](const std::string& name) {
    const Probe probe = name == known ? first : probe_gpu({}, {{visible_gpus, name}});
    return !probe.problem.empty() || probe.device.name != first.device.name;
  });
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

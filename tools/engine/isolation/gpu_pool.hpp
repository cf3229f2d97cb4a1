// Lends each GPU to one submission at a time, so that none disturbs another's timing.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "common/memory_file.hpp"
#include "protocol/messages.hpp"

namespace warpcamp {

/// The visible GPUs that are the same model as the first, as CUDA_VISIBLE_DEVICES names them.
std::vector<std::string> gpus_like(const Probe& first);

class GpuPool {
 public:
  /// Each loan is of `per_loan` GPUs, or of all if there are fewer.
  GpuPool(std::vector<std::string> gpus, std::size_t per_loan);

  class Loan {
   public:
    /// Waits until the GPUs are free, of this pool's other loans and of the user's other graders.
    explicit Loan(GpuPool& pool);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    /// Makes a program see only these GPUs.
    std::map<std::string, std::string> environment() const;

   private:
    void release();

    GpuPool& pool_;
    std::vector<std::string> gpus_;
    std::vector<Descriptor> locks_;
  };

 private:
  std::vector<std::string> free_;
  std::size_t per_loan_;
  std::mutex mutex_;
  std::condition_variable returned_;
};

}  // namespace warpcamp

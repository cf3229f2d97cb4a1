#include <warpcamp/ceilings.cuh>
#include <warpcamp/timer.cuh>

#include "worker/backend.hpp"

namespace warpcamp::worker::backend {

double sample(const std::function<void(cudaStream_t)>& work, double head_start) {
  static Timer timer;
  return timer.sample(work, head_start);
}

double measure_ceiling(harness::Ceiling ceiling) {
  switch (ceiling) {
    case harness::Ceiling::copy:
      return copy_ceiling();
    case harness::Ceiling::fp32:
      return arithmetic_ceiling<float>();
    case harness::Ceiling::fp64:
      return arithmetic_ceiling<double>();
    case harness::Ceiling::upload:
      return upload_ceiling();
    case harness::Ceiling::tensor_cores:
      return 0;
  }
  throw std::invalid_argument("unknown ceiling");
}

}  // namespace warpcamp::worker::backend

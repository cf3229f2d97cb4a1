#include <warpcamp/warpcamp.cuh>

#include "timed_work.hpp"

bool has_all_ceilings() {
  using namespace warpcamp;
  return copy_ceiling() > 0 && arithmetic_ceiling<float>() > 0 &&
         arithmetic_ceiling<double>() > 0 && upload_ceiling() > 0;
}

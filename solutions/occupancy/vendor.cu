// The peer: cuSPARSE's solver for this layout. Its algorithm 0 is the same elimination, with a
// thread for each system. The other two exchange or rotate rows, which these systems do not need.
#include <cusparse.h>

#include <warpcamp/lab/vendor.hpp>

#include "occupancy.hpp"

using warpcamp::vendor::check;

void lab::occupancy(float* lower, float* diagonal, float* upper, float* x, int rows, int systems,
                    Gpu& gpu) {
  constexpr int thomas = 0;
  cusparseHandle_t handle =
      warpcamp::vendor::handle_on(gpu.stream, cusparseCreate, cusparseSetStream);
  size_t bytes = 0;
  check(cusparseSgtsvInterleavedBatch_bufferSizeExt(handle, thomas, rows, lower, diagonal, upper, x,
                                                    systems, &bytes));
  check(cusparseSgtsvInterleavedBatch(handle, thomas, rows, lower, diagonal, upper, x, systems,
                                      gpu.scratch<char>(bytes + 1)));
}

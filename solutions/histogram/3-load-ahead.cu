// Ask for the next vector before counting this one, and for the first before clearing the bins. A
// thread then has a load in flight while it counts, where it used to do one or the other.
#include <warpcamp/error.hpp>

#include "load_ahead.cuh"

__global__ void histogram_kernel(const unsigned char* __restrict__ bytes, unsigned* counts,
                                 size_t n) {
  __shared__ LaneCounts lane_counts;
  count_loading_ahead(bytes, n, lane_counts);
  add_to(counts, lane_counts);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), gpu.stream));
  histogram_kernel<<<blocks_for(n, gpu), block_size, 0, gpu.stream>>>(bytes, counts, n);
}

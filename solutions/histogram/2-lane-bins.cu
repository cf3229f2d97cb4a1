// Give each of the 32 lanes its own copy of the bins, laid out so that a copy fills one bank.
// Random bytes send several lanes to the same bank, where they take turns; now no input can do
// that.
#include <warpcamp/error.hpp>

#include "lane_counts.cuh"

__global__ void histogram_kernel(const unsigned char* __restrict__ bytes, unsigned* counts,
                                 size_t n) {
  __shared__ LaneCounts lane_counts;
  clear(lane_counts);
  // A uint4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* vectors = reinterpret_cast<const uint4*>(bytes);
  const size_t stride = size_t{gridDim.x} * block_size;
  for (size_t i = size_t{blockIdx.x} * block_size + threadIdx.x; i < n / sizeof(uint4); i += stride)
    count_vector(vectors[i], lane_counts);
  count_tail(bytes, n, lane_counts);
  add_to(counts, lane_counts);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), gpu.stream));
  histogram_kernel<<<blocks_for(n, gpu), block_size, 0, gpu.stream>>>(bytes, counts, n);
}

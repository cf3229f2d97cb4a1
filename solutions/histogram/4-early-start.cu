// Count while `counts` is still being cleared. The kernel needs it only at the very end, and on a
// small picture starting is most of the time.
// needs: sm_90
#include "../scan/early_start.cuh"
#include "load_ahead.cuh"

__global__ void histogram_kernel(const unsigned char* __restrict__ bytes, unsigned* counts,
                                 size_t n) {
  __shared__ LaneCounts lane_counts;
  count_loading_ahead(bytes, n, lane_counts);
  cudaGridDependencySynchronize();
  add_to(counts, lane_counts);
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  clear_and_launch(counts, bins,
                   {.gridDim = blocks_for(n, gpu), .blockDim = block_size, .stream = gpu.stream},
                   histogram_kernel, bytes, counts, n);
}

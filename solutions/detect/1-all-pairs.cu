// Take the comparisons out of the part that must go in order. The whole GPU compares every pair of
// boxes, needed or not, and each round of the serial loop then only looks at a bit.
#include "all_pairs.cuh"
#include "preprocess.cuh"

void lab::preprocess(const uint8_t* frames, float* images, int count, Size from, Size to,
                     Gpu& gpu) {
  preprocess_in_tiles(frames, images, count, from, to, gpu);
}

// A block for each frame, and a thread for each box.
__global__ void __launch_bounds__(lab::most_candidates)
    settle_kernel(const unsigned* rivals, int* keep, int candidates) {
  const int i = threadIdx.x;
  const int chunks = blockDim.x / warp_size;

  __shared__ bool alive[lab::most_candidates];
  alive[i] = i < candidates;
  __syncthreads();

  for (int chunk = 0; chunk < chunks; ++chunk) {
    const bool exists = i < candidates && chunk <= i / warp_size;
    const unsigned bits = exists ? rivals[(blockIdx.x * chunks + chunk) * candidates + i] : 0;
    for (int bit = 0; bit < warp_size; ++bit) {
      if (!alive[chunk * warp_size + bit]) continue;  // the same for every thread
      if ((bits >> bit & 1) != 0) alive[i] = false;
      __syncthreads();
    }
  }
  if (i < candidates) keep[blockIdx.x * candidates + i] = alive[i];
}

void lab::suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
                   float threshold, Gpu& gpu) {
  const unsigned* rivals = compare_all_pairs(boxes, labels, count, candidates, threshold, gpu);
  settle_kernel<<<count, chunks_of(candidates) * warp_size, 0, gpu.stream>>>(rivals, keep,
                                                                             candidates);
}

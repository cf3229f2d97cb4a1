// Settle 32 boxes in a round. A warp decides among its own by voting, and publishes those that it
// keeps as one word, which every later box tests with one AND. That leaves at most 32 barriers.
#include "bit_masks.cuh"
#include "preprocess.cuh"

void lab::preprocess(const uint8_t* frames, float* images, int count, Size from, Size to,
                     Gpu& gpu) {
  preprocess_in_tiles(frames, images, count, from, to, gpu);
}

void lab::suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
                   float threshold, Gpu& gpu) {
  const unsigned* rivals = compare_all_pairs(boxes, labels, count, candidates, threshold, gpu);
  settle_kernel<<<count, chunks_of(candidates) * warp_size, 0, gpu.stream>>>(rivals, keep,
                                                                             candidates);
}

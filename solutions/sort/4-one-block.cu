// Sort a few thousand keys in one launch of one block, where the sweeps take six launches. The
// kernel is in one_block.cuh.
// needs: sm_80
#include "one_block.cuh"
#include "sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  if (n <= most_in_one_block) return sort_few(in, out, n, gpu.stream);
  sort_in_sweeps<LargeTile, ByBallots>(in, out, n, gpu);
}

// Sort a few thousand keys in one launch of one block, where the sweeps take a memset and five.
// needs: sm_80
#include "one_block.cuh"
#include "one_sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  if (n <= most_in_one_block) return sort_few(in, out, n, gpu.stream);
  sort_in_sweeps<LargeTile, ByBallots>(in, out, n, gpu);
}

// Read the input once. A block learns where its elements go from the blocks before it, while the
// kernel runs, by the decoupled look-back of the scan ladder.
// The kernel is in one_pass.cuh.
#include "one_pass.cuh"

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  compact_in_one_pass<16>(in, out, count, n, threshold, gpu);
}

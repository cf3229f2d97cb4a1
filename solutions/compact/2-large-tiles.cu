// Enlarge the tile. A block waits about as long in its look-back whatever its size, so it should
// have more to show for the wait. 40 items take 64 registers, the most with which four blocks fit
// on a multiprocessor.
#include "one_pass.cuh"

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  compact_in_one_pass<40>(in, out, count, n, threshold, gpu);
}

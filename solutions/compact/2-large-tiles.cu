// Double the tile. A block waits about as long in its look-back whatever its size, so it should
// have more to show for the wait.
#include "one_pass.cuh"

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  compact_in_one_pass<32>(in, out, count, n, threshold, gpu);
}

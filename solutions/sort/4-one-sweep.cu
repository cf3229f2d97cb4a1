// Read the keys five times, not eight, by counting all four digits at the start.
// needs: sm_80
#include "one_sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  sort_in_sweeps<LargeTile, ByMatch>(in, out, n, gpu);
}

// Read the keys five times, not eight: count all four digits at the start, and let each tile look
// back for its places. The new part is sweep.cuh. Its tiles need 81 KB of shared memory.
// needs: sm_80
#include "sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  sort_in_sweeps<LargeTile, ByMatch>(in, out, n, gpu);
}

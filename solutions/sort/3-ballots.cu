// Find the lanes with the same digit by eight votes, one for each bit, in place of one match. That
// is many more instructions, but all are quick ones. Compare ByMatch and ByBallots in ranks.cuh.
// needs: sm_80
#include "sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  sort_in_sweeps<LargeTile, ByBallots>(in, out, n, gpu);
}

// Find the lanes with the same digit by eight votes, one for each bit, in place of one match. That
// is many more instructions, but all are quick ones.
// needs: sm_80
#include "ballots.cuh"
#include "one_sweep.cuh"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  sort_in_sweeps<LargeTile, ByBallots>(in, out, n, gpu);
}

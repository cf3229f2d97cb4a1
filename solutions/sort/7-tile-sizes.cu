// Let the array's length choose the tile. Large tiles write longer runs and look back less often,
// but 50,000 keys are only four of them, and a pass is as slow as its slowest block.
// needs: sm_80
#include "one_block.cuh"
#include "one_sweep.cuh"

using SmallTile = Tile<16, 4>;
using MediumTile = Tile<16, 16>;

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  if (n <= most_in_one_block) return sort_few(in, out, n, gpu.stream);
  // The smallest of which a multiprocessor would get only a few.
  const size_t keys_per_sm = n / gpu.sm_count;
  if (keys_per_sm < 2 * SmallTile::size)
    return sort_in_sweeps<SmallTile, ByBallots>(in, out, n, gpu);
  if (keys_per_sm < 4 * MediumTile::size)
    return sort_in_sweeps<MediumTile, ByBallots>(in, out, n, gpu);
  sort_in_sweeps<LargeTile, ByBallots>(in, out, n, gpu);
}

// An order of the tiles of c that suits L2.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

/// Where tile number `tile` starts, if c is `down` x `across` tiles of `rows` x `cols`. The numbers
/// go down the columns of one band of 16 rows of tiles after another. The tiles in progress at one
/// time then form a square, and find most of their parts of a and b in L2.
template <int rows, int cols, class Index>
__device__ Corner corner_in_bands(Index tile, int down, int across) {
  constexpr int band = 16;
  const int top = tile / (band * across) * band;
  const int height = min(band, down - top);
  const Index place = tile % (band * across);
  return {static_cast<int>((top + place % height) * rows), static_cast<int>(place / height * cols)};
}

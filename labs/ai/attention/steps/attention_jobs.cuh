// Cuts attention into jobs, and numbers them in a good order.
#pragma once

#include <algorithm>

/// One tile of one head's queries. It sees the tiles of keys from 0 to its own, the diagonal.
struct Job {
  int head;
  int diagonal;
};

/// Jobs come in bands of heads, few enough for their keys and values to stay in L2. Within a band
/// the longest come first, which leaves short ones to fill the gaps at the end.
struct Schedule {
  static constexpr int band_tiles = 256;  // 16 MB of keys and values, in tiles of 128 tokens
  int heads;                              ///< of the whole batch
  int tiles;                              ///< in each head
  int band = std::max(band_tiles / tiles, 8);

  __host__ __device__ int jobs() const { return heads * tiles; }

  __device__ Job job(int number) const {
    const int first_head = number / (band * tiles) * band;
    const int width = min(band, heads - first_head);
    const int place = number % (band * tiles);
    return {first_head + place % width, tiles - 1 - place / width};
  }
};

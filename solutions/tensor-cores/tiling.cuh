// The sizes of a block's tile, and the tensor maps that go with them.
#pragma once

#include <algorithm>

#include "outbox.cuh"

struct Maps {
  CUtensorMap a, b, c;
  int a_rows;  ///< that a copy brings
};

/// The sizes of a tile of c, and how many steps along k can be on their way.
template <int tile_rows, int tile_cols, int depth>
struct Tiling {
  static constexpr int rows = tile_rows;
  static constexpr int cols = tile_cols;
  static constexpr int stages = depth;
  static constexpr int consumer_warps = rows / Outbox::rows;
  static constexpr int consumers = consumer_warps * warp_size;
};

template <class Tiling>
Maps make_maps(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  // TMA takes longer over a row of zeros from outside the matrix than over a real one.
  const int a_rows = std::min(a.rows, Tiling::rows);
  return {make_map(a, a_rows), make_map(b, Tiling::cols), make_map(c, Outbox::rows), a_rows};
}

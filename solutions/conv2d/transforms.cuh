// Winograd's method (Lavin and Gray, 2016) gets 2 x 2 outputs from 4 x 4 pixels with 16 products,
// not 36: transform the pixels and the filter, multiply them point by point, and transform back.
#pragma once

#include "steps/winograd_tiles.cuh"

using namespace winograd;

// The transforms along one axis. Each is applied to the rows, and then to the columns.
inline __device__ float spread_weights(float g0, float g1, float g2, int point) {
  const float result[] = {g0, (g0 + g1 + g2) / 2, (g0 - g1 + g2) / 2, g2};
  return result[point];
}

inline __device__ float mix_pixels(const float (&d)[4], int point) {
  const float result[] = {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
  return result[point];
}

inline __device__ float2 fold_sums(float m0, float m1, float m2, float m3) {
  return {m0 + m1 + m2, m1 - m2 - m3};
}

struct TransformFilter {
  __device__ float operator()(const float (&g)[9], int point) const {
    const auto row = [&](int i) {
      return spread_weights(g[3 * i], g[3 * i + 1], g[3 * i + 2], point % 4);
    };
    return spread_weights(row(0), row(1), row(2), point / 4);
  }
};

inline __device__ void transform_pixels(const Tile& tile, float (&to)[points][block_tiles],
                                        int lane) {
#pragma unroll
  for (int x = 0; x < 4; ++x) {
    float column[4];
#pragma unroll
    for (int y = 0; y < 4; ++y) column[y] = mix_pixels(tile.pixels[y], x);
#pragma unroll
    for (int y = 0; y < 4; ++y) to[4 * y + x][lane] = mix_pixels(column, y);
  }
}

inline __device__ void transform_back(const Tile& tile, const float (&m)[points], float* out,
                                      int filter) {
  float2 rows[4];
#pragma unroll
  for (int y = 0; y < 4; ++y)
    rows[y] = fold_sums(m[4 * y], m[4 * y + 1], m[4 * y + 2], m[4 * y + 3]);
  const float2 left = fold_sums(rows[0].x, rows[1].x, rows[2].x, rows[3].x);
  const float2 right = fold_sums(rows[0].y, rows[1].y, rows[2].y, rows[3].y);
  tile.store_pair({left.x, right.x}, out, filter, 0);
  tile.store_pair({left.y, right.y}, out, filter, 1);
}

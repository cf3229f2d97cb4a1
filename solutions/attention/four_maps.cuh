// The tensor maps of all four arrays.
#pragma once

#include "../tensor-cores/outbox.cuh"
#include "hopper_tiles.cuh"

struct Maps {
  CUtensorMap q, k, v, out;
};

inline Maps make_maps(const __half* q, const __half* k, const __half* v, const __half* out,
                      int heads, int tokens) {
  const auto map = [&](const __half* data, int panel_rows) {
    return make_map(Matrix<const __half>{data, tokens, head_size, head_size}, panel_rows, heads);
  };
  return {map(q, tile), map(k, tile), map(v, tile), map(out, Outbox::rows)};
}

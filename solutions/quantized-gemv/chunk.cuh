// The weights that a lane fetches with one load of 16 bytes.
#pragma once

#include "quantized-gemv.hpp"

constexpr int chunk_words = 4;
constexpr int chunk_size = chunk_words * lab::weights_per_word;
constexpr int chunks_per_group = lab::group_size / chunk_size;

struct alignas(16) Chunk {
  uint32_t words[chunk_words];
};

// The rows of the systems, the arithmetic of the two ways, and a launch that fills the GPU.
#pragma once

#include <warpcamp/error.hpp>

#include "occupancy.hpp"

constexpr int warp_size = 32;
constexpr int most_threads = 256;

struct Row {
  float lower;
  float diagonal;
  float upper;
  float x;
};

// A row that has lost its lower term, and been divided by what was left of its diagonal.
struct alignas(8) Reduced {
  float upper;
  float x;
};

struct Systems {
  const float* lower;
  const float* diagonal;
  const float* upper;
  float* x;
  int rows;
  int count;

  // Rows past the last say 1 * u = 0, so a batch that overhangs needs no arithmetic of its own.
  __device__ Row load(int row, int system) const {
    if (row >= rows) return {0, 1, 0, 0};
    const int i = row * count + system;
    return {lower[i], diagonal[i], upper[i], x[i]};
  }
};

inline __device__ Reduced eliminate(Row row, Reduced above) {
  const float scale = 1 / (row.diagonal - row.lower * above.upper);
  return {row.upper * scale, (row.x - row.lower * above.x) * scale};
}

// `kept` is rows x blockDim.x, and each thread has one column.
inline __device__ void substitute(const Systems& systems, int system, const Reduced* kept) {
  float below = 0;
  for (int row = systems.rows - 1; row >= 0; --row) {
    const Reduced reduced = kept[row * blockDim.x + threadIdx.x];
    below = reduced.x - reduced.upper * below;
    systems.x[row * systems.count + system] = below;
  }
}

inline size_t shared_bytes(int rows, int threads) { return sizeof(Reduced) * rows * threads; }

// Takes the smallest block with which a multiprocessor holds the most threads.
inline void launch(void (*kernel)(Systems), const Systems& systems, Gpu& gpu) {
  int best = warp_size;
  int most_resident = 0;
  for (int threads = warp_size; threads <= most_threads; threads += warp_size) {
    int blocks = 0;
    warpcamp::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, kernel, threads, shared_bytes(systems.rows, threads)));
    if (blocks * threads > most_resident) {
      best = threads;
      most_resident = blocks * threads;
    }
  }
  const int blocks = (systems.count + best - 1) / best;
  kernel<<<blocks, best, shared_bytes(systems.rows, best), gpu.stream>>>(systems);
}

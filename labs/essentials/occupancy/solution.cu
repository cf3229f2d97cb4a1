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

__device__ Reduced eliminate(Row row, Reduced above) {
  const float scale = 1 / (row.diagonal - row.lower * above.upper);
  return {row.upper * scale, (row.x - row.lower * above.x) * scale};
}

size_t shared_bytes(int rows, int threads) { return sizeof(Reduced) * rows * threads; }

__global__ void solve_kernel(const float* lower, const float* diagonal, const float* upper,
                             float* x, int rows, int systems) {
  extern __shared__ Reduced kept[];  // rows x blockDim.x, and each thread has one column
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems) return;

  Reduced above = {0, 0};
  for (int row = 0; row < rows; ++row) {
    const int i = row * systems + system;
    above = eliminate({lower[i], diagonal[i], upper[i], x[i]}, above);
    kept[row * blockDim.x + threadIdx.x] = above;
  }

  float below = 0;
  for (int row = rows - 1; row >= 0; --row) {
    const Reduced reduced = kept[row * blockDim.x + threadIdx.x];
    below = reduced.x - reduced.upper * below;
    x[row * systems + system] = below;
  }
}

// The smallest block with which a multiprocessor holds the most threads.
int best_block_size(int rows) {
  int best = warp_size;
  int most_resident = 0;
  for (int threads = warp_size; threads <= most_threads; threads += warp_size) {
    int blocks = 0;
    warpcamp::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, solve_kernel, threads,
                                                                  shared_bytes(rows, threads)));
    if (blocks * threads > most_resident) {
      best = threads;
      most_resident = blocks * threads;
    }
  }
  return best;
}

void lab::occupancy(float* lower, float* diagonal, float* upper, float* x, int rows, int systems,
                    Gpu& gpu) {
  const int threads = best_block_size(rows);
  const int blocks = (systems + threads - 1) / threads;
  solve_kernel<<<blocks, threads, shared_bytes(rows, threads), gpu.stream>>>(lower, diagonal, upper,
                                                                             x, rows, systems);
}

#include <warpcamp/error.hpp>

#include "occupancy.hpp"

constexpr int most_threads = 256;

// A row that has lost its lower term, and been divided by what was left of its diagonal.
struct alignas(8) Reduced {
  float upper;
  float x;
};

size_t shared_bytes(int rows, int threads) { return sizeof(Reduced) * rows * threads; }

__global__ void solve_kernel(const float* lower, const float* diagonal, const float* upper,
                             float* x, int rows, int systems) {
  [[maybe_unused]] extern __shared__ Reduced
      kept[];  // rows x blockDim.x, and each thread has one column
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems) return;

  // TODO: go down the rows, keeping each one's Reduced, and then come back up. About 14 lines.
  for (int row = 0; row < rows; ++row) {
    const int i = row * systems + system;
    x[i] /= diagonal[i];
  }
}

void lab::occupancy(float* lower, float* diagonal, float* upper, float* x, int rows, int systems,
                    Gpu& gpu) {
  // TODO: ask CUDA which block size lets a multiprocessor hold the most threads. About 12 lines.
  const int threads = most_threads;
  const int blocks = (systems + threads - 1) / threads;
  solve_kernel<<<blocks, threads, shared_bytes(rows, threads), gpu.stream>>>(lower, diagonal, upper,
                                                                             x, rows, systems);
}

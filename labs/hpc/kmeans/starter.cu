#include <warpcamp/error.hpp>

#include "kmeans.hpp"

constexpr int block_size = 128;

// A thread for each point. `inertia`, `sums` (k x dims) and `counts` (k) start at 0.
__global__ void assign(const float* points, const float* centres, int* labels, double* inertia,
                       float* sums, int* counts, int n, int dims, int k) {
  const size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
  // TODO: find the point's nearest centre. Add its squared distance to *inertia, and the point to
  // that centre's sum and count. About 15 lines, and 10 more to read the points in whole sectors.
  if (i < static_cast<size_t>(n)) labels[i] = 0;
}

// A block for each centre, and a thread for each coordinate.
__global__ void update(float* centres, const float* sums, const int* counts) {
  // TODO: move the centre to the mean of its points. 2 lines.
}

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  float* sums = gpu.scratch<float>(k * dims);
  int* counts = gpu.scratch<int>(k);
  warpcamp::check(cudaMemsetAsync(inertia, 0, iterations * sizeof(double), gpu.stream));
  for (int round = 0; round < iterations; ++round) {
    warpcamp::check(cudaMemsetAsync(sums, 0, k * dims * sizeof(float), gpu.stream));
    warpcamp::check(cudaMemsetAsync(counts, 0, k * sizeof(int), gpu.stream));
    assign<<<(n - 1) / block_size + 1, block_size, 0, gpu.stream>>>(
        points, centres, labels, inertia + round, sums, counts, n, dims, k);
    update<<<k, dims, 0, gpu.stream>>>(centres, sums, counts);
  }
}

#include <warpcamp/error.hpp>

#include "kmeans.hpp"

constexpr int block_size = 128;
constexpr int warp_size = 32;

__device__ float squared_distance(const float* a, const float* b, int dims) {
  float sum = 0;
  for (int d = 0; d < dims; ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

// A thread for each point. `inertia`, `sums` (k x dims) and `counts` (k) start at 0.
__global__ void assign(const float* points, const float* centres, int* labels, double* inertia,
                       float* sums, int* counts, int n, int dims, int k) {
  __shared__ float tile[block_size][lab::max_dims + 1];  // an odd length spreads rows over banks
  __shared__ int nearest[block_size];
  const int thread = threadIdx.x;
  const size_t first = size_t{blockIdx.x} * block_size;
  const int count = min(n - first, size_t{block_size});

  // The block's points lie end to end, so it reads them as one flat array.
  for (int i = thread; i < count * dims; i += block_size) {
    tile[i / dims][i % dims] = points[first * dims + i];
  }
  __syncthreads();

  float least = 0;
  if (thread < count) {
    int label = 0;
    least = INFINITY;
    for (int centre = 0; centre < k; ++centre) {
      const float distance = squared_distance(tile[thread], centres + centre * dims, dims);
      if (distance < least) {
        least = distance;
        label = centre;
      }
    }
    labels[first + thread] = nearest[thread] = label;
    atomicAdd(&counts[label], 1);
  }
  for (int lanes = warp_size / 2; lanes > 0; lanes /= 2) {
    least += __shfl_down_sync(0xffffffff, least, lanes);
  }
  if (thread % warp_size == 0) atomicAdd(inertia, double{least});

  __syncthreads();
  for (int i = thread; i < count * dims; i += block_size) {
    atomicAdd(&sums[nearest[i / dims] * dims + i % dims], tile[i / dims][i % dims]);
  }
}

// A block for each centre, and a thread for each coordinate.
__global__ void update(float* centres, const float* sums, const int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (counts[blockIdx.x] > 0) centres[i] = sums[i] / counts[blockIdx.x];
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

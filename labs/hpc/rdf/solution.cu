#include <warpcamp/error.hpp>

#include "rdf.hpp"

constexpr int block_size = 256;
constexpr int atoms_per_block = 64;

// The offset along one axis from a to the nearest image of b.
__device__ float offset(float a, float b, float side) {
  const float plain = b - a;
  return plain - side * rintf(plain / side);
}

// blockIdx.y picks the frame. A block takes atoms i in turn, and its threads share out the j > i.
__global__ void rdf_kernel(const float* x, const float* y, const float* z, const float* boxes,
                           int atoms, float bin_width, unsigned long long* counts) {
  // A block sees at most 64 million pairs, so 32 bits are enough here.
  __shared__ unsigned block_counts[lab::bins];
  for (int bin = threadIdx.x; bin < lab::bins; bin += blockDim.x) block_counts[bin] = 0;
  __syncthreads();

  const int first = blockIdx.y * atoms;
  const int end = first + atoms;
  const float* box = boxes + 3 * blockIdx.y;
  for (int i = first + blockIdx.x; i < end; i += gridDim.x) {
    for (int j = i + 1 + threadIdx.x; j < end; j += blockDim.x) {
      const float dx = offset(x[i], x[j], box[0]);
      const float dy = offset(y[i], y[j], box[1]);
      const float dz = offset(z[i], z[j], box[2]);
      const int bin = static_cast<int>(sqrtf(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < lab::bins) atomicAdd(&block_counts[bin], 1);
    }
  }

  __syncthreads();
  for (int bin = threadIdx.x; bin < lab::bins; bin += blockDim.x) {
    if (block_counts[bin] > 0) atomicAdd(&counts[bin], 2ULL * block_counts[bin]);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const dim3 grid((atoms + atoms_per_block - 1) / atoms_per_block, frames);
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream));
  rdf_kernel<<<grid, block_size, 0, gpu.stream>>>(x, y, z, boxes, atoms, bin_width, counts);
}

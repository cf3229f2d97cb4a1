#include <warpcamp/error.hpp>

#include "rdf.hpp"

constexpr int block_size = 256;
constexpr int atoms_per_block = 64;

// The offset along one axis from a to the nearest image of b.
__device__ float offset(float a, float b, [[maybe_unused]] float side) {
  // TODO: the box repeats every `side`, and another image of b may be nearer. Two lines.
  return b - a;
}

// blockIdx.y picks the frame. A block takes atoms i in turn, and its threads share out the j > i.
__global__ void rdf_kernel(const float* x, const float* y, const float* z, const float* boxes,
                           int atoms, float bin_width, unsigned long long* counts) {
  const int first = blockIdx.y * atoms;
  const int end = first + atoms;
  const float* box = boxes + 3 * blockIdx.y;
  for (int i = first + blockIdx.x; i < end; i += gridDim.x) {
    for (int j = i + 1 + threadIdx.x; j < end; j += blockDim.x) {
      const float dx = offset(x[i], x[j], box[0]);
      const float dy = offset(y[i], y[j], box[1]);
      const float dz = offset(z[i], z[j], box[2]);
      const int bin = static_cast<int>(sqrtf(dx * dx + dy * dy + dz * dz) / bin_width);
      // TODO: every block queues for the same 2,000 counters. Give each block its own, in shared
      // memory, and add those to counts at the end. About 8 lines.
      if (bin < lab::bins) atomicAdd(&counts[bin], 2);
    }
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const dim3 grid((atoms + atoms_per_block - 1) / atoms_per_block, frames);
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream));
  rdf_kernel<<<grid, block_size, 0, gpu.stream>>>(x, y, z, boxes, atoms, bin_width, counts);
}

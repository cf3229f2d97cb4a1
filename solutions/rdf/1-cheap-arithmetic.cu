// Pay only for the accuracy that the bins need. A correctly rounded division or root is a dozen
// instructions, and rintf and the cast to int run at an eighth of the rate of an addition.
#include <warpcamp/error.hpp>

#include "axis.cuh"
#include "rdf.hpp"

constexpr int block_size = 256;
constexpr int atoms_per_block = 64;

__global__ void rdf_kernel(const float* x, const float* y, const float* z, const float* boxes,
                           int atoms, float bins_per_length, unsigned long long* counts) {
  __shared__ unsigned block_counts[lab::bins];
  for (int bin = threadIdx.x; bin < lab::bins; bin += block_size) block_counts[bin] = 0;
  __syncthreads();

  const int first = blockIdx.y * atoms;
  const int end = first + atoms;
  const Axis along_x(boxes[3 * blockIdx.y]);
  const Axis along_y(boxes[3 * blockIdx.y + 1]);
  const Axis along_z(boxes[3 * blockIdx.y + 2]);
  for (int i = first + blockIdx.x; i < end; i += gridDim.x) {
    const float3 own = {x[i], y[i], z[i]};
    for (int j = i + 1 + threadIdx.x; j < end; j += block_size) {
      const float dx = along_x.offset(own.x, x[j]);
      const float dy = along_y.offset(own.y, y[j]);
      const float dz = along_z.offset(own.z, z[j]);
      const float bin = approximate_sqrt(dx * dx + dy * dy + dz * dz) * bins_per_length;
      if (bin < lab::bins) atomicAdd(&block_counts[whole_part(bin)], 1);
    }
  }

  __syncthreads();
  for (int bin = threadIdx.x; bin < lab::bins; bin += block_size) {
    if (block_counts[bin] > 0) atomicAdd(&counts[bin], 2ULL * block_counts[bin]);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const dim3 grid((atoms + atoms_per_block - 1) / atoms_per_block, frames);
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream));
  rdf_kernel<<<grid, block_size, 0, gpu.stream>>>(x, y, z, boxes, atoms, 1 / bin_width, counts);
}

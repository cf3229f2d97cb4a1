// A thread for each atom takes the atoms after it, and counts into shared bins.
#include "rdf.hpp"

__device__ float nearest(float d, float side) { return d - side * roundf(d / side); }

__global__ void rdf_kernel(const float* x, const float* y, const float* z, const float* boxes,
                           int atoms, float bin_width, unsigned long long* counts) {
  __shared__ unsigned local[lab::bins];
  for (int b = threadIdx.x; b < lab::bins; b += blockDim.x) local[b] = 0;
  __syncthreads();
  int first = blockIdx.y * atoms;
  const float* box = boxes + 3 * blockIdx.y;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = i + 1; j < atoms; j++) {
    float dx = nearest(x[first + j] - x[first + i], box[0]);
    float dy = nearest(y[first + j] - y[first + i], box[1]);
    float dz = nearest(z[first + j] - z[first + i], box[2]);
    int bin = sqrtf(dx * dx + dy * dy + dz * dz) / bin_width;
    if (bin < lab::bins) atomicAdd(&local[bin], 2);
  }
  __syncthreads();
  for (int b = threadIdx.x; b < lab::bins; b += blockDim.x) {
    atomicAdd(&counts[b], (unsigned long long)local[b]);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream);
  dim3 grid((atoms + 255) / 256, frames);
  rdf_kernel<<<grid, 256, 0, gpu.stream>>>(x, y, z, boxes, atoms, bin_width, counts);
}

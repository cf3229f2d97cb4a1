// A thread for each ordered pair, which loops over the frames in double and counts globally.
#include "rdf.hpp"

__device__ double nearest(double d, double side) { return d - side * round(d / side); }

__global__ void pairs(const float* x, const float* y, const float* z, const float* boxes,
                      int frames, int atoms, float width, unsigned long long* counts) {
  int j = blockIdx.x * 16 + threadIdx.x, i = blockIdx.y * 16 + threadIdx.y;
  if (i >= atoms || j >= atoms || i == j) return;
  for (int f = 0; f < frames; f++) {
    int a = f * atoms + i, b = f * atoms + j;
    double dx = nearest((double)x[b] - x[a], boxes[3 * f]);
    double dy = nearest((double)y[b] - y[a], boxes[3 * f + 1]);
    double dz = nearest((double)z[b] - z[a], boxes[3 * f + 2]);
    double bin = sqrt(dx * dx + dy * dy + dz * dz) / width;
    if (bin < lab::bins) atomicAdd(&counts[(int)bin], 1ULL);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned long long), gpu.stream);
  int tiles = (atoms + 15) / 16;
  pairs<<<dim3(tiles, tiles, 1), dim3(16, 16), 0, gpu.stream>>>(x, y, z, boxes, frames, atoms,
                                                                bin_width, counts);
}

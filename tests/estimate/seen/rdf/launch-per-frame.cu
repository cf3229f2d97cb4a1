// A launch for each frame and a thread for each atom, in double, with global atomics.
#include "rdf.hpp"

__global__ void rdf_kernel(const float* x, const float* y, const float* z, const float* box,
                           int atoms, float bin_width, unsigned long long* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= atoms) return;
  for (int j = 0; j < atoms; j++) {
    if (j == i) continue;
    double dx = (double)x[j] - x[i];
    double dy = (double)y[j] - y[i];
    double dz = (double)z[j] - z[i];
    dx -= box[0] * round(dx / box[0]);
    dy -= box[1] * round(dy / box[1]);
    dz -= box[2] * round(dz / box[2]);
    int bin = sqrt(dx * dx + dy * dy + dz * dz) / bin_width;
    if (bin < lab::bins) atomicAdd(&counts[bin], 1ull);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream);
  for (int f = 0; f < frames; f++) {
    int first = f * atoms;
    rdf_kernel<<<(atoms + 127) / 128, 128, 0, gpu.stream>>>(
        x + first, y + first, z + first, boxes + 3 * f, atoms, bin_width, counts);
  }
}

// A block for each 128 x 128 tile of the whole square of pairs, with 64-bit shared bins.
#include "rdf.hpp"

constexpr int tile = 128;

__device__ float nearest(float d, float side) { return d - side * roundf(d / side); }

__global__ void tiles_kernel(const float* x, const float* y, const float* z, const float* boxes,
                             int atoms, float width, unsigned long long* counts) {
  __shared__ unsigned long long hist[lab::bins];
  __shared__ float sx[tile], sy[tile], sz[tile];
  int t = threadIdx.x, f = blockIdx.z, base = f * atoms;
  int i = blockIdx.x * tile + t, j0 = blockIdx.y * tile;
  for (int b = t; b < lab::bins; b += tile) hist[b] = 0;
  if (j0 + t < atoms) {
    sx[t] = x[base + j0 + t];
    sy[t] = y[base + j0 + t];
    sz[t] = z[base + j0 + t];
  }
  __syncthreads();
  if (i < atoms) {
    float px = x[base + i], py = y[base + i], pz = z[base + i];
    float bx = boxes[3 * f], by = boxes[3 * f + 1], bz = boxes[3 * f + 2];
    for (int j = 0; j < tile && j0 + j < atoms; j++) {
      if (j0 + j == i) continue;
      float dx = nearest(sx[j] - px, bx), dy = nearest(sy[j] - py, by),
            dz = nearest(sz[j] - pz, bz);
      int bin = sqrtf(dx * dx + dy * dy + dz * dz) / width;
      if (bin < lab::bins) atomicAdd(&hist[bin], 1ULL);
    }
  }
  __syncthreads();
  for (int b = t; b < lab::bins; b += tile) {
    if (hist[b] > 0) atomicAdd(&counts[b], hist[b]);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned long long), gpu.stream);
  int tiles = (atoms + tile - 1) / tile;
  tiles_kernel<<<dim3(tiles, tiles, frames), tile, 0, gpu.stream>>>(x, y, z, boxes, atoms,
                                                                    bin_width, counts);
}

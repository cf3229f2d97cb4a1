// Prepare an atom as it is loaded: move it into the box, and measure it in bins. That is done once
// for hundreds of pairs, each of which then needs no rounding of its offsets and no scaling.
#include <math_constants.h>

#include <warpcamp/error.hpp>

#include "quick_math.cuh"
#include "rdf.hpp"

constexpr int block_size = 128;
constexpr int atoms_per_thread = 4;
constexpr int tile_size = block_size * atoms_per_thread;

// With both atoms in the box, the nearest image is the atom itself or the one across the wall.
__device__ float separation(float a, float b, float side) {
  const float direct = fabsf(b - a);
  return fminf(direct, side - direct);
}

__global__ void __launch_bounds__(block_size)
    rdf_kernel(const float* x, const float* y, const float* z, const float* boxes, int atoms,
               float bin_width, unsigned long long* counts) {
  if (blockIdx.x > blockIdx.y) return;  // The block across the diagonal has the same two tiles.
  __shared__ unsigned block_counts[lab::bins];
  __shared__ float4 others[tile_size];  // padded, so that one load fetches an atom

  const float* box = boxes + 3 * blockIdx.z;
  const auto load = [&](int atom) -> float4 {
    // Its distances will be NaN too, and NaN is in no bin.
    if (atom >= atoms) return {CUDART_NAN_F, 0, 0, 0};
    const auto prepare = [&](const float* coordinates, float side) {
      const float coordinate = coordinates[blockIdx.z * atoms + atom];
      return (coordinate - side * rintf(coordinate / side)) / bin_width;
    };
    return {prepare(x, box[0]), prepare(y, box[1]), prepare(z, box[2]), 0};
  };
  float4 own[atoms_per_thread];
#pragma unroll
  for (int k = 0; k < atoms_per_thread; ++k) {
    const int place = k * block_size + threadIdx.x;
    own[k] = load(blockIdx.x * tile_size + place);
    others[place] = load(blockIdx.y * tile_size + place);
  }
  for (int bin = threadIdx.x; bin < lab::bins; bin += block_size) block_counts[bin] = 0;
  __syncthreads();

  const float3 sides = {box[0] / bin_width, box[1] / bin_width, box[2] / bin_width};
  const int other_count = min(tile_size, atoms - static_cast<int>(blockIdx.y) * tile_size);
#pragma unroll 4
  for (int j = 0; j < other_count; ++j) {
    const float4 other = others[j];
#pragma unroll
    for (const float4& atom : own) {
      const float dx = separation(atom.x, other.x, sides.x);
      const float dy = separation(atom.y, other.y, sides.y);
      const float dz = separation(atom.z, other.z, sides.z);
      const float bin = approximate_sqrt(dx * dx + dy * dy + dz * dz);
      if (bin < lab::bins) atomicAdd(&block_counts[whole_part(bin)], 1);
    }
  }
  __syncthreads();

  // A tile that met itself has seen each pair both ways round, and each atom at a distance of 0.
  const bool is_diagonal = blockIdx.x == blockIdx.y;
  for (int bin = threadIdx.x; bin < lab::bins; bin += block_size) {
    const unsigned count = block_counts[bin] - (is_diagonal && bin == 0 ? other_count : 0);
    if (count > 0) atomicAdd(&counts[bin], is_diagonal ? count : 2 * count);
  }
}

void lab::rdf(const float* x, const float* y, const float* z, const float* boxes, int frames,
              int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const int tiles = (atoms + tile_size - 1) / tile_size;
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof *counts, gpu.stream));
  rdf_kernel<<<dim3(tiles, tiles, frames), block_size, 0, gpu.stream>>>(x, y, z, boxes, atoms,
                                                                        bin_width, counts);
}

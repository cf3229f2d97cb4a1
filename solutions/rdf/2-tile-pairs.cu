// Give each block two tiles of atoms, one in registers and one in shared memory. An atom is then
// loaded from global memory once for hundreds of pairs, and from shared memory once for four.
#include <math_constants.h>

#include <warpcamp/error.hpp>

#include "axis.cuh"
#include "rdf.hpp"

constexpr int block_size = 128;
constexpr int atoms_per_thread = 4;
constexpr int tile_size = block_size * atoms_per_thread;

__global__ void __launch_bounds__(block_size)
    rdf_kernel(const float* x, const float* y, const float* z, const float* boxes, int atoms,
               float bins_per_length, unsigned long long* counts) {
  if (blockIdx.x > blockIdx.y) return;  // The block across the diagonal has the same two tiles.
  __shared__ unsigned block_counts[lab::bins];
  __shared__ float4 others[tile_size];  // padded, so that one load fetches an atom

  const auto load = [&](int atom) -> float4 {
    // Its distances will be NaN too, and NaN is in no bin.
    if (atom >= atoms) return {CUDART_NAN_F, 0, 0, 0};
    const int i = blockIdx.z * atoms + atom;
    return {x[i], y[i], z[i], 0};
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

  const Axis along_x(boxes[3 * blockIdx.z]);
  const Axis along_y(boxes[3 * blockIdx.z + 1]);
  const Axis along_z(boxes[3 * blockIdx.z + 2]);
  const int other_count = min(tile_size, atoms - static_cast<int>(blockIdx.y) * tile_size);
#pragma unroll 4
  for (int j = 0; j < other_count; ++j) {
    const float4 other = others[j];
#pragma unroll
    for (const float4& atom : own) {
      const float dx = along_x.offset(atom.x, other.x);
      const float dy = along_y.offset(atom.y, other.y);
      const float dz = along_z.offset(atom.z, other.z);
      const float bin = approximate_sqrt(dx * dx + dy * dy + dz * dz) * bins_per_length;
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
                                                                        1 / bin_width, counts);
}

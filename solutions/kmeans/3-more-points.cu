// A thread takes several points, so each load of a centre serves that many dot products.
#include "kmeans.hpp"
#include "lloyd.cuh"
#include "squared_length.cuh"

// As many as fit in the registers.
template <int width>
constexpr int per_thread = width <= 32 ? 4 : 2;

template <int width>
__global__ void __launch_bounds__(block_size, 3) assign(Round round) {
  constexpr int quads = Tile<width>::quads;
  constexpr int held = per_thread<width>;
  __shared__ Tile<width> tile;
  const size_t first = size_t{blockIdx.x} * block_size * held;
  float4 points[held][quads];
#pragma unroll
  for (int p = 0; p < held; ++p) {
    tile.load(round.points, first + p * block_size, round.n, round.dims);
#pragma unroll
    for (int q = 0; q < quads; ++q) points[p][q] = tile.rows[threadIdx.x][q];
  }

  Nearest nearest[held];
  for (int base = 0; base < round.k; base += block_size) {
    tile.load(round.centres, base, round.k, round.dims);
    // A centre's spare quad holds the start of its dot product.
    tile.rows[threadIdx.x][quads].x = -squared_length<quads>(tile.rows[threadIdx.x]) / 2;
    __syncthreads();
    const int count = min(block_size, round.k - base);
#pragma unroll 2
    for (int row = 0; row < count; ++row) {
      float dots[held];
#pragma unroll
      for (float& dot : dots) dot = tile.rows[row][quads].x;
#pragma unroll
      for (int q = 0; q < quads; ++q) {
        const float4 centre = tile.rows[row][q];
#pragma unroll
        for (int p = 0; p < held; ++p) dots[p] = add_dot(dots[p], points[p][q], centre);
      }
#pragma unroll
      for (int p = 0; p < held; ++p) nearest[p].consider(-dots[p], base + row);
    }
  }
#pragma unroll
  for (int p = 0; p < held; ++p) {
    const float distance = squared_length<quads>(points[p]) + 2 * nearest[p].score;
    join_clusters<width>(round, first + p * block_size, nearest[p].label, distance);
  }
}

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  const auto launch = [&]<class Width>(const Round& round, Width) {
    constexpr int per_block = block_size * per_thread<Width::value>;
    assign<Width::value><<<(n - 1) / per_block + 1, block_size, 0, gpu.stream>>>(round);
  };
  run_rounds({points, centres, labels, inertia, n, dims, k}, iterations, gpu, launch);
}

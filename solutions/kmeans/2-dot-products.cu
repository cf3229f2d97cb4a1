// |x - c|^2 is |x|^2 - 2 (x.c - |c|^2 / 2), and |x|^2 is the same for every centre. So the search
// needs only a dot product: one instruction for each coordinate, not two.
#include "kmeans.hpp"
#include "lloyd.cuh"
#include "squared_length.cuh"

template <int width>
__global__ void assign(Round round) {
  constexpr int quads = Tile<width>::quads;
  __shared__ Tile<width> tile;
  const size_t first = size_t{blockIdx.x} * block_size;
  tile.load(round.points, first, round.n, round.dims);
  float4 point[quads];
#pragma unroll
  for (int q = 0; q < quads; ++q) point[q] = tile.rows[threadIdx.x][q];

  Nearest nearest;
  for (int base = 0; base < round.k; base += block_size) {
    tile.load(round.centres, base, round.k, round.dims);
    // A centre's spare quad holds the start of its dot product.
    tile.rows[threadIdx.x][quads].x = -squared_length<quads>(tile.rows[threadIdx.x]) / 2;
    __syncthreads();
    const int count = min(block_size, round.k - base);
#pragma unroll 2
    for (int row = 0; row < count; ++row) {
      float dot = tile.rows[row][quads].x;
#pragma unroll
      for (int q = 0; q < quads; ++q) dot = add_dot(dot, point[q], tile.rows[row][q]);
      nearest.consider(-dot, base + row);
    }
  }
  join_clusters<width>(round, first, nearest.label,
                       squared_length<quads>(point) + 2 * nearest.score);
}

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  const auto launch = [&]<class Width>(const Round& round, Width) {
    assign<Width::value><<<(n - 1) / block_size + 1, block_size, 0, gpu.stream>>>(round);
  };
  run_rounds({points, centres, labels, inertia, n, dims, k}, iterations, gpu, launch);
}

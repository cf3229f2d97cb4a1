// The peer: cuBLAS forms every point's dot product with every centre, and a kernel picks the
// nearest. The points go in batches, of whichever size is the fastest for the shape.
// For 2^20 points of 32 coordinates, which are 128 MiB, and 256 centres, it writes and reads 1 GiB
// in every round. The rungs never store a distance.
#include <algorithm>
#include <array>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/cublas.cuh>

#include "kmeans.hpp"
#include "lloyd.cuh"
#include "squared_length.cuh"

using namespace warpcamp::vendor;

// `dots` has a row for each centre, and a column for each of the `count` points from `start` on.
template <int width>
__global__ void pick(Round round, const float* dots, size_t start, size_t count) {
  constexpr int quads = Tile<width>::quads;
  __shared__ Tile<width> tile;
  const size_t first = start + size_t{blockIdx.x} * block_size;
  const size_t column = min(first + threadIdx.x - start, count - 1);
  Nearest nearest;
  for (int base = 0; base < round.k; base += block_size) {
    tile.load(round.centres, base, round.k, round.dims);
    tile.rows[threadIdx.x][quads].x = squared_length<quads>(tile.rows[threadIdx.x]) / 2;
    __syncthreads();
    const int rows = min(block_size, round.k - base);
#pragma unroll 16
    for (int row = 0; row < rows; ++row) {
      nearest.consider(tile.rows[row][quads].x - dots[(base + row) * count + column], base + row);
    }
  }
  tile.load(round.points, first, round.n, round.dims);
  const float distance = squared_length<quads>(tile.rows[threadIdx.x]) + 2 * nearest.score;
  join_clusters<width>(round, first, nearest.label, distance);
}

// The dot products of a small batch stay in L2, and a large one takes fewer launches.
constexpr std::array<size_t, 5> batch_sizes = {1 << 22, 1 << 23, 1 << 24, 1 << 26, 1 << 28};

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  const size_t all = n;
  float* dots = gpu.scratch<float>(std::min(batch_sizes.back(), all * k));
  void* workspace = gpu.scratch<char>(ProductWays::workspace_bytes);
  run_rounds(
      {points, centres, labels, inertia, n, dims, k}, iterations, gpu,
      [&]<class Width>(const Round& round, Width) {
        const auto assign = [&](int way, cudaStream_t stream) {
          const size_t batch = batch_sizes[way] / k / block_size * block_size;
          for (size_t start = 0; start < all; start += batch) {
            const auto count = static_cast<int>(std::min(batch, all - start));
            fastest_product({count, k, dims, CUBLAS_OP_T}, points + start * dims, centres, dots,
                            workspace, stream);
            pick<Width::value><<<(count - 1) / block_size + 1, block_size, 0, stream>>>(
                round, dots, start, count);
          }
        };
        static std::map<std::array<int, 3>, int> fastest;
        const auto [known, is_new] = fastest.try_emplace({n, dims, k});
        if (is_new) {
          known->second = fastest_way(batch_sizes.size(), assign);
          // The trials have added to these.
          warpcamp::check(cudaMemsetAsync(round.inertia, 0, sizeof(double), gpu.stream));
          warpcamp::check(cudaMemsetAsync(round.sums, 0, k * dims * sizeof(float), gpu.stream));
          warpcamp::check(cudaMemsetAsync(round.counts, 0, k * sizeof(int), gpu.stream));
        }
        assign(known->second, gpu.stream);
      });
}

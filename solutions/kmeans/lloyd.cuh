// All of a round but the search for the nearest centres.
#pragma once

#include <type_traits>

#include <warpcamp/error.hpp>

#include "kmeans.hpp"

constexpr int block_size = 128;
constexpr int warp_size = 32;

struct Round {
  const float* points;
  float* centres;
  int* labels;
  double* inertia;
  int n;
  int dims;
  int k;
  float* sums = nullptr;
  int* counts = nullptr;
};

struct Nearest {
  float score = INFINITY;
  int label = 0;

  __device__ void consider(float other_score, int other) {
    if (other_score < score) *this = {other_score, other};
  }
};

// A point or a centre for each thread of a block. Rows are padded with zeros to `width`, which
// changes no distance and lets loops over the coordinates be unrolled.
template <int width>
struct Tile {
  static constexpr int quads = width / 4;

  // The spare quad moves each row to other banks.
  float4 rows[block_size][quads + 1];

  // All threads call this. It takes the rows from `first` on, of an array that has `count`.
  __device__ void load(const float* array, size_t first, size_t count, int dims) {
    const int d = threadIdx.x % width;
    __syncthreads();
#pragma unroll 8
    for (int row = threadIdx.x / width; row < block_size; row += block_size / width) {
      const bool exists = first + row < count && d < dims;
      reinterpret_cast<float*>(rows[row])[d] = exists ? array[(first + row) * dims + d] : 0;
    }
    __syncthreads();
  }
};

__device__ inline float add_dot(float sum, float4 a, float4 b) {
  return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

// All threads call this, each for the point at `first` plus its index, which need not exist.
template <int width>
__device__ void join_clusters(const Round& round, size_t first, int label, float distance) {
  const int lane = threadIdx.x % warp_size;
  const size_t n = round.n;
  if (first + threadIdx.x < n) {
    round.labels[first + threadIdx.x] = label;
    atomicAdd(&round.counts[label], 1);
  } else {
    distance = 0;
  }
  for (int lanes = warp_size / 2; lanes > 0; lanes /= 2) {
    distance += __shfl_down_sync(0xffffffff, distance, lanes);
  }
  if (lane == 0) atomicAdd(round.inertia, double{distance});

  // The warp goes over its points again as one flat array, so that its atomics are coalesced.
  const size_t warp_first = first + threadIdx.x - lane;
#pragma unroll 8
  for (int turn = 0; turn < width; ++turn) {
    const int point = (turn * warp_size + lane) / width;
    const int d = (turn * warp_size + lane) % width;
    const int cluster = __shfl_sync(0xffffffff, label, point);
    if (warp_first + point < n && d < round.dims) {
      atomicAdd(&round.sums[cluster * round.dims + d],
                __ldg(&round.points[(warp_first + point) * round.dims + d]));
    }
  }
}

__global__ void update(float* centres, const float* sums, const int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (counts[blockIdx.x] > 0) centres[i] = sums[i] / counts[blockIdx.x];
}

// Calls `assign(round, width)` for each round. The width is a std::integral_constant.
template <class Assign>
void run_rounds(Round round, int iterations, Gpu& gpu, Assign assign) {
  round.sums = gpu.scratch<float>(round.k * round.dims);
  round.counts = gpu.scratch<int>(round.k);
  warpcamp::check(cudaMemsetAsync(round.inertia, 0, iterations * sizeof(double), gpu.stream));
  for (int done = 0; done < iterations; ++done, ++round.inertia) {
    warpcamp::check(
        cudaMemsetAsync(round.sums, 0, round.k * round.dims * sizeof(float), gpu.stream));
    warpcamp::check(cudaMemsetAsync(round.counts, 0, round.k * sizeof(int), gpu.stream));
    if (round.dims <= 8) {
      assign(round, std::integral_constant<int, 8>{});
    } else if (round.dims <= 32) {
      assign(round, std::integral_constant<int, 32>{});
    } else {
      assign(round, std::integral_constant<int, lab::max_dims>{});
    }
    update<<<round.k, round.dims, 0, gpu.stream>>>(round.centres, round.sums, round.counts);
  }
}

// The solution's kernel for dq, with a warp for each query.
#pragma once

#include <cmath>

#include "tiles.cuh"

constexpr int per_lane = head_size / warp_size;

// A lane's part of a row.
struct Row {
  float at[per_lane];
};

__device__ Row load_row(const __half* array, int row) {
  const __half* from = array + row * head_size + threadIdx.x % warp_size;
  Row loaded;
  for (int i = 0; i < per_lane; ++i) loaded.at[i] = __half2float(from[i * warp_size]);
  return loaded;
}

__device__ void store_row(__half* array, int row, const Row& values, float factor) {
  __half* to = array + row * head_size + threadIdx.x % warp_size;
  for (int i = 0; i < per_lane; ++i) to[i * warp_size] = __float2half(values.at[i] * factor);
}

__device__ void add_scaled(Row& sums, float factor, const Row& row) {
  for (int i = 0; i < per_lane; ++i) sums.at[i] += factor * row.at[i];
}

// The whole warp calls this, and every lane gets the result.
__device__ float dot(const Row& a, const Row& b) {
  float sum = 0;
  for (int i = 0; i < per_lane; ++i) sum += a.at[i] * b.at[i];
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  }
  return sum;
}

// Gives dq, and leaves each query's delta for the next kernel.
__global__ void query_kernel(Arrays arrays, float* deltas) {
  const int token = blockIdx.x * warps + threadIdx.x / warp_size;
  if (token >= arrays.tokens) return;
  const int query = blockIdx.y * arrays.tokens + token;
  const Row q = load_row(arrays.q, query);
  const Row dout = load_row(arrays.dout, query);
  const float lse = arrays.lse[query];
  const float delta = dot(dout, load_row(arrays.out, query));
  if (threadIdx.x % warp_size == 0) deltas[query] = delta;

  Row dq = {};
  const int first_key = blockIdx.y / arrays.group * arrays.tokens;
  for (int key = first_key; key <= first_key + token; ++key) {
    const Row k = load_row(arrays.k, key);
    const float share = expf(dot(q, k) * lab::score_scale - lse);
    const float dscore = share * (dot(dout, load_row(arrays.v, key)) - delta);
    add_scaled(dq, dscore, k);
  }
  store_row(arrays.dq, query, dq, lab::score_scale);
}

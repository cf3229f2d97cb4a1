#include <cmath>

#include "attention-backward.hpp"

using lab::head_size;

constexpr int warp_size = 32;
constexpr int warps = 8;  // Each takes one token.
constexpr int block_size = warps * warp_size;
constexpr int per_lane = head_size / warp_size;

// Their rows are numbered through all the heads of the batch: head * tokens + token.
struct Arrays {
  const __half *q, *k, *v, *out, *dout;
  const float* lse;
  __half *dq, *dk, *dv;
  int group;  // query heads for each head of keys and values
  int tokens;
};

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
  // TODO: delta is the mean of the query's dshares, each weighed by its share. 1 line, no loop.
  const float delta = 0;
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

// Gives dk and dv. It makes every share again, so that no two warps add to one row.
__global__ void key_kernel(Arrays arrays, const float* deltas) {
  const int token = blockIdx.x * warps + threadIdx.x / warp_size;
  if (token >= arrays.tokens) return;
  const int key = blockIdx.y * arrays.tokens + token;
  const Row k = load_row(arrays.k, key);

  Row dk = {};
  Row dv = {};
  // TODO: this is only the pair of the key and its own query, in the first head of its group.
  // Add up dk and dv over all the queries that see the key. About 10 lines.
  const int query = blockIdx.y * arrays.group * arrays.tokens + token;
  const Row q = load_row(arrays.q, query);
  const Row dout = load_row(arrays.dout, query);
  const float share = expf(dot(q, k) * lab::score_scale - arrays.lse[query]);
  add_scaled(dv, share, dout);
  store_row(arrays.dk, key, dk, lab::score_scale);
  store_row(arrays.dv, key, dv, 1);
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const Arrays arrays{q, k, v, out, dout, lse, dq, dk, dv, heads / kv_heads, tokens};
  float* deltas = gpu.scratch<float>(size_t{1} * batch * heads * tokens);
  const int blocks = (tokens + warps - 1) / warps;
  query_kernel<<<dim3(blocks, batch * heads), block_size, 0, gpu.stream>>>(arrays, deltas);
  key_kernel<<<dim3(blocks, batch * kv_heads), block_size, 0, gpu.stream>>>(arrays, deltas);
}

// A row that is read once, into the registers of a block.
#pragma once

#include "row.cuh"
#include "two_passes.cuh"

constexpr int most_threads = 1024;
constexpr int held_in_block = 4;  // vectors in a thread's registers
constexpr int most_cols_in_block = most_threads * held_in_block * 4;

// Replaces each of a thread's elements by exp(element - the largest of them).
template <int held>
__device__ Partial exponentiate(float4 (&vectors)[held], float& edge) {
  Partial mine{fmaxf(edge, -FLT_MAX)};
#pragma unroll
  for (const float4& vector : vectors) mine.maximum = fmaxf(mine.maximum, max_of(vector));
  mine.sum = edge = __expf(edge - mine.maximum);
#pragma unroll
  for (float4& vector : vectors) {
    vector = exp_below(vector, mine.maximum);
    mine.sum += sum_of(vector);
  }
  return mine;
}

static __global__ void __launch_bounds__(most_threads)
    block_kernel(const float* x, float* y, int cols) {
  const Row row(x, y, blockIdx.x, cols);
  float4 vectors[held_in_block];  // in registers only while every index is known to the compiler
#pragma unroll
  for (int i = 0; i < held_in_block; ++i) vectors[i] = row.load(threadIdx.x + i * blockDim.x);
  float edge = row.load_edge(threadIdx.x);

  const Partial mine = exponentiate(vectors, edge);
  const Partial whole = block_merge(mine);

  // The exponentials are relative to this thread's maximum. One factor corrects that too.
  const float scale = __expf(mine.maximum - whole.maximum) / whole.sum;
#pragma unroll
  for (int i = 0; i < held_in_block; ++i) {
    row.store(threadIdx.x + i * blockDim.x, scaled(vectors[i], scale));
  }
  row.store_edge(threadIdx.x, edge * scale);
}

inline void softmax_by_blocks(const float* x, float* y, int rows, int cols, cudaStream_t stream) {
  if (cols > most_cols_in_block) return softmax_in_two_passes(x, y, rows, cols, stream);
  block_kernel<<<rows, threads_for(cols, held_in_block), 0, stream>>>(x, y, cols);
}

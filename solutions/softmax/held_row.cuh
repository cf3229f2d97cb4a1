// A row that is read once, into the registers of one block or of several.
#pragma once

#include "row.cuh"
#include "two_passes.cuh"

constexpr int most_threads = 1024;

// This block is number `rank` of those that share the row. `merge` joins all their threads'
// results.
template <int held>
__device__ void softmax_of_held_row(const Row& row, unsigned rank, auto merge) {
  const int first = rank * blockDim.x * held + threadIdx.x;
  const int thread = rank * blockDim.x + threadIdx.x;
  float4 vectors[held];  // in registers only while every index is known to the compiler
#pragma unroll
  for (int i = 0; i < held; ++i) vectors[i] = row.load(first + i * blockDim.x);
  float edge = row.load_edge(thread);

  Partial mine{fmaxf(edge, -FLT_MAX)};
#pragma unroll
  for (const float4& vector : vectors) mine.maximum = fmaxf(mine.maximum, max_of(vector));
  mine.sum = edge = __expf(edge - mine.maximum);
#pragma unroll
  for (float4& vector : vectors) {
    vector = exp_below(vector, mine.maximum);
    mine.sum += sum_of(vector);
  }
  const Partial whole = merge(mine);

  // The exponentials are relative to this thread's maximum. One factor corrects that too.
  const float scale = __expf(mine.maximum - whole.maximum) / whole.sum;
#pragma unroll
  for (int i = 0; i < held; ++i) row.store(first + i * blockDim.x, scaled(vectors[i], scale));
  row.store_edge(thread, edge * scale);
}

constexpr int held_in_block = 4;  // vectors in a thread's registers
constexpr int most_cols_in_block = most_threads * held_in_block * 4;

static __global__ void __launch_bounds__(most_threads)
    block_kernel(const float* x, float* y, int cols) {
  softmax_of_held_row<held_in_block>(Row(x, y, blockIdx.x, cols), 0,
                                     [](Partial mine) { return block_merge(mine); });
}

inline void softmax_by_blocks(const float* x, float* y, int rows, int cols, cudaStream_t stream) {
  if (cols > most_cols_in_block) return softmax_in_two_passes(x, y, rows, cols, stream);
  block_kernel<<<rows, threads_for(cols, held_in_block), 0, stream>>>(x, y, cols);
}

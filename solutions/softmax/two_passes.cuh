// The online softmax on vectors, which reads a row twice and takes any length.
#pragma once

#include <algorithm>

#include "row.cuh"
#include "steps/four_logits.cuh"

static __global__ void two_pass_kernel(const float* x, float* y, int cols) {
  const Row row(x, y, blockIdx.x, cols);
  const float edge = row.load_edge(threadIdx.x);
  Partial mine{fmaxf(edge, -FLT_MAX)};
  mine.sum = __expf(edge - mine.maximum);
  for (int i = threadIdx.x; i < row.vectors(); i += blockDim.x) {
    const float4 vector = row.load(i);
    const float maximum = fmaxf(mine.maximum, max_of(vector));
    mine = {maximum,
            mine.sum * __expf(mine.maximum - maximum) + sum_of(exp_below(vector, maximum))};
  }
  const Partial whole = block_merge(mine);

  const float scale = 1 / whole.sum;
  row.store_edge(threadIdx.x, __expf(edge - whole.maximum) * scale);
  for (int i = threadIdx.x; i < row.vectors(); i += blockDim.x) {
    row.store(i, scaled(exp_below(row.load(i), whole.maximum), scale));
  }
}

inline void softmax_in_two_passes(const float* x, float* y, int rows, int cols,
                                  cudaStream_t stream) {
  constexpr int vectors_each = 2;
  const int threads = std::min(threads_for(cols, vectors_each), 1024);
  two_pass_kernel<<<rows, threads, 0, stream>>>(x, y, cols);
}

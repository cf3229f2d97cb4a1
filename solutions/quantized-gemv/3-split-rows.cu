// Give the four rows to a whole block, whose warps split their length. A matrix of few rows then
// has four times as many warps, each with a quarter as many loads to wait for.
#include "block_rows.cuh"
#include "chunk.cuh"
#include "word_dot.cuh"

constexpr int warps = 4;
constexpr int block_size = warps * warp_size;
constexpr int rows_per_block = 4;

__global__ void gemv_kernel(const Chunk* __restrict__ packed, const __half* __restrict__ scales,
                            const Activations* __restrict__ x, float* y, int rows, int chunks) {
  const int first_row = blockIdx.x * rows_per_block;

  float sums[rows_per_block] = {};
  for (int i = threadIdx.x; i < chunks; i += block_size) {
    Activations activations[chunk_words];
#pragma unroll
    for (int w = 0; w < chunk_words; ++w) activations[w] = x[i * chunk_words + w];
#pragma unroll
    for (int r = 0; r < rows_per_block; ++r) {
      // Past the last row, do that row again. A branch here would keep the loads apart.
      const unsigned index = min(first_row + r, rows - 1) * chunks + i;
      const Chunk chunk = packed[index];
      float sum = 0;
#pragma unroll
      for (int w = 0; w < chunk_words; ++w) sum += dot(chunk.words[w], activations[w]);
      sums[r] += __half2float(scales[index / chunks_per_group]) * sum;
    }
  }
  store_row_sums<warps>(sums, y, first_row, rows);
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  gemv_kernel<<<blocks, block_size, 0, gpu.stream>>>(reinterpret_cast<const Chunk*>(packed), scales,
                                                     reinterpret_cast<const Activations*>(x), y,
                                                     rows, cols / chunk_size);
}

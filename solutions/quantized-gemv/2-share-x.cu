// Let a warp take several rows, and a lane four words of each at a time. x is then loaded and
// converted once for all those rows, and the weights come 16 bytes to a load.
#include "chunk.cuh"
#include "warp_sum.cuh"
#include "word_dot.cuh"

constexpr int block_size = 128;
constexpr int rows_per_warp = 4;
constexpr int rows_per_block = block_size / warp_size * rows_per_warp;

__global__ void gemv_kernel(const Chunk* __restrict__ packed, const __half* __restrict__ scales,
                            const Activations* __restrict__ x, float* y, int rows, int chunks) {
  const unsigned lane = threadIdx.x % warp_size;
  const int first_row = blockIdx.x * rows_per_block + threadIdx.x / warp_size * rows_per_warp;

  float sums[rows_per_warp] = {};
  for (int i = lane; i < chunks; i += warp_size) {
    Activations activations[chunk_words];
#pragma unroll
    for (int w = 0; w < chunk_words; ++w) activations[w] = x[i * chunk_words + w];
#pragma unroll
    for (int r = 0; r < rows_per_warp; ++r) {
      // Past the last row, do that row again. A branch here would keep the loads apart.
      const unsigned index = min(first_row + r, rows - 1) * chunks + i;
      const Chunk chunk = packed[index];
      float sum = 0;
#pragma unroll
      for (int w = 0; w < chunk_words; ++w) sum += dot(chunk.words[w], activations[w]);
      sums[r] += __half2float(scales[index / chunks_per_group]) * sum;
    }
  }
#pragma unroll
  for (int r = 0; r < rows_per_warp; ++r) {
    const float sum = warp_sum(sums[r]);
    if (lane == 0 && first_row + r < rows) y[first_row + r] = sum;
  }
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t /*matrix_id*/, Gpu& gpu) {
  const int blocks = 1 + (rows - 1) / rows_per_block;
  gemv_kernel<<<blocks, block_size, 0, gpu.stream>>>(reinterpret_cast<const Chunk*>(packed), scales,
                                                     reinterpret_cast<const Activations*>(x), y,
                                                     rows, cols / chunk_size);
}

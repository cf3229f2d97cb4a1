// The product on the tensor cores, whose results are on the diagonal of each mma's sums.
#pragma once

#include "block_rows.cuh"
#include "chunk.cuh"
#include "steps/paired_halves.cuh"

// The elements of x that go with one word, two halves to a register.
struct alignas(16) Activations {
  uint32_t at[lab::weights_per_word / 2];
};

// A word's eight weights make four pairs of halves. These give q - 8 for one of the pairs, and the
// elements of x for the same two places.
inline __device__ uint32_t levels(uint32_t word, int pair);
inline __device__ uint32_t activations(const Activations& x, int pair);

// A quad is lanes 4 n to 4 n + 3, and its four chunks are one group. For each of two rows, one lane
// of the quad gets that group's dot product with x, and the others get 0. All 32 lanes must call
// this.
inline __device__ float2 group_dots(const Chunk& upper, const Chunk& lower,
                                    const Activations (&x)[chunk_words]) {
  float sums[4] = {};
#pragma unroll
  for (int w = 0; w < chunk_words; ++w) {
#pragma unroll
    for (int pair = 0; pair < 4; pair += 2) {
      mma(sums,
          {levels(upper.words[w], pair), levels(lower.words[w], pair),
           levels(upper.words[w], pair + 1), levels(lower.words[w], pair + 1)},
          {activations(x[w], pair), activations(x[w], pair + 1)});
    }
  }
  // Only the diagonal pairs a quad's weights with its own part of x. The rest is wasted.
  const unsigned quad = threadIdx.x % warp_size / 4;
  if (threadIdx.x % 4 != quad / 2) return {};
  return quad % 2 == 0 ? float2{sums[0], sums[2]} : float2{sums[1], sums[3]};
}

template <int warps, int rows_per_block, int blocks_per_sm>
__global__ void __launch_bounds__(warps* warp_size, blocks_per_sm)
    gemv_kernel(const Chunk* __restrict__ packed, const __half* __restrict__ scales,
                const Activations* __restrict__ x, float* y, int rows, int chunks) {
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const int first_row = blockIdx.x * rows_per_block;

  float sums[rows_per_block] = {};
  for (int first = warp * warp_size; first < chunks; first += warps * warp_size) {
    // mma needs every lane. Those past the end load the last chunk again, and scale it by 0.
    const int i = min(first + lane, chunks - 1);
    Chunk weights[rows_per_block];
    float scale[rows_per_block];
#pragma unroll
    for (int r = 0; r < rows_per_block; ++r) {
      const unsigned index = min(first_row + r, rows - 1) * chunks + i;
      weights[r] = packed[index];
      scale[r] = first + lane < chunks ? __half2float(scales[index / chunks_per_group]) : 0;
    }
    Activations elements[chunk_words];
#pragma unroll
    for (int w = 0; w < chunk_words; ++w) elements[w] = x[i * chunk_words + w];
#pragma unroll
    for (int r = 0; r < rows_per_block; r += 2) {
      const float2 dots = group_dots(weights[r], weights[r + 1], elements);
      sums[r] += scale[r] * dots.x;
      sums[r + 1] += scale[r + 1] * dots.y;
    }
  }

  store_row_sums<warps>(sums, y, first_row, rows);
}

template <int warps, int rows_per_block, int blocks_per_sm>
void launch_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y, int rows,
                 int cols, cudaStream_t stream) {
  gemv_kernel<warps, rows_per_block, blocks_per_sm>
      <<<1 + (rows - 1) / rows_per_block, warps * warp_size, 0, stream>>>(
          reinterpret_cast<const Chunk*>(packed), scales, reinterpret_cast<const Activations*>(x),
          y, rows, cols / chunk_size);
}

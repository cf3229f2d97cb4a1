// needs: sm_89
#include "fp8-gemm.hpp"

using Fp8 = __nv_fp8_e4m3;
using lab::group_span;

constexpr int warp_size = 32;
constexpr int tile = 64;       // A block makes 64 x 64 of c, and goes along k a group at a time.
constexpr int warp_rows = 16;  // A warp makes 16 x 64 of it,
constexpr int mma_cols = 8;    // in pieces of 16 x 8.
constexpr int pieces = tile / mma_cols;
constexpr int block_size = tile / warp_rows * warp_size;

// A word is four values. The spare 16 bytes put a column's rows in different banks.
constexpr int group_words = group_span / 4;
using Tile = unsigned[tile][group_words + 4];

// Zeros stand in for rows past the end.
__device__ void load_tile(Tile& to, const Fp8* from, int rows, int k, int first_row, int group) {
  constexpr int chunks = group_span / sizeof(uint4);
  for (int i = threadIdx.x; i < tile * chunks; i += block_size) {
    const int row = first_row + i / chunks;
    uint4 chunk = {};
    if (row < rows)
      chunk = reinterpret_cast<const uint4*>(from + row * k)[group * chunks + i % chunks];
    reinterpret_cast<uint4*>(to[i / chunks])[i % chunks] = chunk;
  }
}

// The warp adds a (16 x 32) times the transpose of b (8 x 32) to its 16 x 8 sums.
__device__ void multiply_add(float4& sums, uint4 a, uint2 b) {
  asm("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

__global__ void multiply_kernel(const Fp8* a, const float* a_scales, const Fp8* b,
                                const float* b_scales, __nv_bfloat16* c, int m, int n, int k) {
  __shared__ __align__(16) Tile a_tile;
  __shared__ __align__(16) Tile b_tile;
  const int first_row = blockIdx.y * tile;
  const int first_col = blockIdx.x * tile;
  const int quad = threadIdx.x % warp_size / 4;
  const int place = threadIdx.x % 4;
  const int upper = threadIdx.x / warp_size * warp_rows + quad;  // this lane's rows of the tile
  const int lower = upper + 8;
  const int groups = k / group_span;

  float4 sums[pieces] = {};
  for (int group = 0; group < groups; ++group) {
    load_tile(a_tile, a, m, k, first_row, group);
    load_tile(b_tile, b, n, k, first_col, group);
    __syncthreads();
    // TODO: multiply this warp's 16 rows of a_tile with the 64 of b_tile, in four rounds of
    // multiply_add for each piece. Then add this group's share to `sums`, with its scales. About 20
    // lines.
    __syncthreads();  // The next group overwrites the tiles.
  }

  const auto store = [&](int row, int col, float left, float right) {
    if (row < m)
      *reinterpret_cast<__nv_bfloat162*>(&c[row * n + col]) = __floats2bfloat162_rn(left, right);
  };
  for (int i = 0; i < pieces; ++i) {
    const int col = first_col + i * mma_cols + 2 * place;
    store(first_row + upper, col, sums[i].x, sums[i].y);
    store(first_row + lower, col, sums[i].z, sums[i].w);
  }
}

void lab::fp8_gemm(const Fp8* a, const float* a_scales, const Fp8* b, const float* b_scales,
                   __nv_bfloat16* c, int m, int n, int k, Gpu& gpu) {
  const dim3 blocks(n / tile, (m + tile - 1) / tile);
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, a_scales, b, b_scales, c, m, n, k);
}

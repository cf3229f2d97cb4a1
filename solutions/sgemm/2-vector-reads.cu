// Let a thread fetch its factors four at a time: 4 reads for 64 multiply-adds. For that it owns
// runs of four rows and of four columns, and the tile of a is stored transposed, as a thread's
// values for one k must lie side by side.
#include "patch.cuh"
#include "sgemm.hpp"

constexpr int patch = 8;
constexpr int warps_down = 4;
constexpr int warps_across = 2;
constexpr int block_size = warps_down * warps_across * warp_size;
constexpr int tile = 128;
constexpr int depth = 16;
static_assert(tile == warps_down * lanes_down * patch &&
              tile == warps_across * lanes_across * patch);

struct alignas(16) Tiles {
  // A warp stores 8 values of k for each of 4 rows. The padding sends those to 32 different banks.
  float a[depth][tile + quad];
  float b[depth][tile];
};

__device__ void load_tiles(Tiles& tiles, const float* __restrict__ a, const float* __restrict__ b,
                           int m, int n, int k, int first_row, int first_col, int first_k) {
  constexpr int sector = 8;  // floats in 32 bytes, the least that is worth loading from a row
#pragma unroll
  for (int first_y = 0; first_y < tile; first_y += block_size / sector) {
#pragma unroll
    for (int first_p = 0; first_p < depth; first_p += sector) {
      const int y = first_y + threadIdx.x / sector;
      const int p = first_p + threadIdx.x % sector;
      const bool inside = first_row + y < m && first_k + p < k;
      tiles.a[p][y] = inside ? a[(first_row + y) * k + first_k + p] : 0;
    }
  }
#pragma unroll
  for (int first_p = 0; first_p < depth; first_p += block_size / tile) {
    const int p = first_p + threadIdx.x / tile;
    const int x = threadIdx.x % tile;
    const bool inside = first_k + p < k && first_col + x < n;
    tiles.b[p][x] = inside ? b[(first_k + p) * n + first_col + x] : 0;
  }
}

// Two blocks a multiprocessor, so that one multiplies while the other waits for its loads.
__global__ void __launch_bounds__(block_size, 2)
    sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ Tiles tiles;
  const int tiles_across = (n + tile - 1) / tile;
  const int first_row = blockIdx.x / tiles_across * tile;
  const int first_col = blockIdx.x % tiles_across * tile;
  const int warp = threadIdx.x / warp_size;
  const int y = warp / warps_across * lanes_down * patch + lane_row() * quad;
  const int x = warp % warps_across * lanes_across * patch + lane_col() * quad;

  using Sums = Patch<patch, patch>;
  Sums sums;
  for (int first_k = 0; first_k < k; first_k += depth) {
    load_tiles(tiles, a, b, m, n, k, first_row, first_col, first_k);
    __syncthreads();
#pragma unroll
    for (int p = 0; p < depth; ++p) sums.add(Sums::read(&tiles.a[p][y], &tiles.b[p][x]));
    __syncthreads();  // the next step overwrites the tiles
  }
  sums.store(c, m, n, first_row + y, first_col + x);
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const int tiles = ((m + tile - 1) / tile) * ((n + tile - 1) / tile);
  sgemm_kernel<<<tiles, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

// Apply op where its indices lie, in the middle of [x][w s][b], and permute neither intermediate.
// For each x that is a small matrix times a wide one, and the result comes out as [x][t v][b], just
// as the last product wants it.
// needs: sm_80
#include <algorithm>

#include "../sgemm/stream_k.cuh"
#include "contraction.hpp"

constexpr int block_size = 256;
constexpr int group = 8;  // outputs that a thread sums at once

// op as the matrix [w s][t v], its rows padded with zeros to `pitch`.
__global__ void arrange_op(const float* op, float* matrix, int site, int link, int pitch) {
  const int w = blockIdx.x / site;
  const int s = blockIdx.x % site;
  for (int tv = threadIdx.x; tv < pitch; tv += block_size) {
    const int t = tv / link;
    const int v = tv % link;
    matrix[blockIdx.x * pitch + tv] = t < site ? op[((w * link + v) * site + t) * site + s] : 0;
  }
}

// A column of the block's threads for each x and b, which share out the groups. Their column of
// `in` comes from DRAM once, and after that from L1.
__global__ void __launch_bounds__(block_size)
    apply_op(const float* __restrict__ in, const float* __restrict__ matrix, float* out, int nx,
             int middle, int nb, int pitch) {
  const int xb = blockIdx.x * blockDim.x + threadIdx.x;
  if (xb >= nx * nb) return;
  const int column = xb / nb * middle * nb + xb % nb;
  for (int first = threadIdx.y * group; first < middle; first += blockDim.y * group) {
    float sums[group] = {};
#pragma unroll 8
    for (int ws = 0; ws < middle; ++ws) {
      const float value = in[column + ws * nb];
      float factors[group];
      read_runs(factors, matrix + ws * pitch + first, 1);
#pragma unroll
      for (int i = 0; i < group; ++i) sums[i] += factors[i] * value;
    }
#pragma unroll
    for (int i = 0; i < group; ++i) {
      if (first + i < middle) out[column + (first + i) * nb] = sums[i];
    }
  }
}

// The one permutation that is left, [y][v b] to [v b][y], is a plain transpose.
__global__ void transpose(const float* __restrict__ in, float* out, int rows, int cols) {
  constexpr int side = warp_size;
  constexpr int warps = block_size / warp_size;
  __shared__ float tile[side][side + 1];
  const int tiles_across = (cols + side - 1) / side;
  const int row = blockIdx.x / tiles_across * side;
  const int col = blockIdx.x % tiles_across * side;
  const int lane = threadIdx.x % warp_size;
  for (int first = 0; first < side; first += warps) {
    const int i = first + threadIdx.x / warp_size;
    if (row + i < rows && col + lane < cols) tile[i][lane] = in[(row + i) * cols + col + lane];
  }
  __syncthreads();
  for (int first = 0; first < side; first += warps) {
    const int i = first + threadIdx.x / warp_size;
    if (col + i < cols && row + lane < rows) out[(col + i) * rows + row + lane] = tile[lane][i];
  }
}

constexpr int pieces(int count, int size) { return (count + size - 1) / size; }

// Each array is named for the order of its indices.
void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents extents, Gpu& gpu) {
  const auto [nx, ns, nb, nw] = extents;  // a is as long as x, t as s, y as b, and v as w
  const int middle = nw * ns;
  const int pitch = pieces(middle, group) * group;
  float* xwsb = gpu.scratch<float>(nx * middle * nb);
  float* wstv = gpu.scratch<float>(middle * pitch);
  float* xtvb = gpu.scratch<float>(nx * middle * nb);
  float* vby = gpu.scratch<float>(nw * nb * nb);

  multiply_streaming({left, state, xwsb, nx * nw, ns * nb, nx}, gpu);

  arrange_op<<<middle, block_size, 0, gpu.stream>>>(op, wstv, ns, nw, pitch);
  constexpr int warps = block_size / warp_size;
  const int ways = std::min(pitch / group, warps);
  const dim3 block(warps / ways * warp_size, ways);
  apply_op<<<pieces(nx * nb, block.x), block, 0, gpu.stream>>>(xwsb, wstv, xtvb, nx, middle, nb,
                                                               pitch);

  const int tiles = pieces(nb, warp_size) * pieces(nw * nb, warp_size);
  transpose<<<tiles, block_size, 0, gpu.stream>>>(right, vby, nb, nw * nb);
  multiply_streaming({xtvb, vby, out, nx * ns, nb, nw * nb}, gpu);
}

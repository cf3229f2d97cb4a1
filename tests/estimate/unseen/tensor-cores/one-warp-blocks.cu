// A block of one warp for each 16 x 16 of c, staging one fragment of each input at a time.
#include "tensor-cores.hpp"

#include <mma.h>

using namespace nvcuda;

__global__ void gemm(const __half* a, const __half* b, __half* c, int m, int n, int k) {
  __shared__ __align__(32) __half sa[256];
  __shared__ __align__(32) __half sb[256];
  __shared__ __align__(32) float sc[256];
  int tiles = (n + 15) / 16;
  int row = blockIdx.x / tiles * 16, col = blockIdx.x % tiles * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
  wmma::fill_fragment(acc, 0.0f);
  for (int p = 0; p < k; p += 16) {
    for (int i = threadIdx.x; i < 256; i += 32) {
      int r = i / 16, d = p + i % 16;
      sa[i] = row + r < m && d < k ? a[(row + r) * k + d] : __float2half(0);
      sb[i] = col + r < n && d < k ? b[(col + r) * k + d] : __float2half(0);
    }
    __syncthreads();
    wmma::load_matrix_sync(fa, sa, 16);
    wmma::load_matrix_sync(fb, sb, 16);
    wmma::mma_sync(acc, fa, fb, acc);
    __syncthreads();
  }
  wmma::store_matrix_sync(sc, acc, 16, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 32) {
    int r = row + i / 16, q = col + i % 16;
    if (r < m && q < n) c[r * n + q] = __float2half(sc[i]);
  }
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  gemm<<<((m + 15) / 16) * ((n + 15) / 16), 32, 0, gpu.stream>>>(a, b, c, m, n, k);
}

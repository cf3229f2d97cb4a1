// Pads copies of the inputs, loads fragments straight from global memory, and crops the result.
#include "tensor-cores.hpp"

#include <mma.h>

using namespace nvcuda;

__global__ void pad(const __half* in, __half* out, int rows, int k, int kp) {
  size_t r = blockIdx.x;
  for (int d = threadIdx.x; d < kp; d += blockDim.x)
    out[r * kp + d] = r < rows && d < k ? in[r * k + d] : __float2half(0);
}

__global__ void gemm(const __half* a, const __half* b, float* c, int np, int kp) {
  int warp = threadIdx.x / 32;
  size_t row = blockIdx.y * 32 + warp / 2 * 16, col = blockIdx.x * 32 + warp % 2 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
  wmma::fill_fragment(acc, 0.0f);
  for (int p = 0; p < kp; p += 16) {
    wmma::load_matrix_sync(fa, a + row * kp + p, kp);
    wmma::load_matrix_sync(fb, b + col * kp + p, kp);
    wmma::mma_sync(acc, fa, fb, acc);
  }
  wmma::store_matrix_sync(c + row * np + col, acc, np, wmma::mem_row_major);
}

__global__ void crop(const float* in, __half* out, int n, int np) {
  size_t r = blockIdx.x;
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[r * n + j] = __float2half(in[r * np + j]);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  int mp = (m + 31) / 32 * 32, np = (n + 31) / 32 * 32, kp = (k + 15) / 16 * 16;
  __half* ap = gpu.scratch<__half>((size_t)mp * kp);
  __half* bp = gpu.scratch<__half>((size_t)np * kp);
  float* cp = gpu.scratch<float>((size_t)mp * np);
  pad<<<mp, 256, 0, gpu.stream>>>(a, ap, m, k, kp);
  pad<<<np, 256, 0, gpu.stream>>>(b, bp, n, k, kp);
  gemm<<<dim3(np / 32, mp / 32), 128, 0, gpu.stream>>>(ap, bp, cp, np, kp);
  crop<<<m, 256, 0, gpu.stream>>>(cp, c, n, np);
}

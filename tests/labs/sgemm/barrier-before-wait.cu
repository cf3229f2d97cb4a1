// expect on sim: race or uninitialized "wait"
// expect on gpu: nothing
// The barrier is ahead of the wait for cp.async, so other threads' copies may not have landed.
#include <cuda_pipeline.h>

#include "sgemm.hpp"

constexpr int side = 64, depth = 16;

__device__ void fetch(float (*at)[depth], float (*bt)[side], const float* a, const float* b, int m,
                      int n, int k, int r0, int c0, int k0) {
  for (int i = threadIdx.x; i < side * depth; i += 256) {
    int r = i / depth, c = i % depth;
    if (r0 + r < m && k0 + c < k)
      __pipeline_memcpy_async(&at[r][c], a + (r0 + r) * k + k0 + c, 4);
    else
      at[r][c] = 0;
    r = i / side, c = i % side;
    if (k0 + r < k && c0 + c < n)
      __pipeline_memcpy_async(&bt[r][c], b + (k0 + r) * n + c0 + c, 4);
    else
      bt[r][c] = 0;
  }
}

__global__ void __launch_bounds__(256)
    product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float at[2][side][depth], bt[2][depth][side];
  const int across = (n + side - 1) / side, r0 = blockIdx.x / across * side,
            c0 = blockIdx.x % across * side;
  const int y = threadIdx.x / 16, x = threadIdx.x % 16;
  float s[4][4] = {};
  fetch(at[0], bt[0], a, b, m, n, k, r0, c0, 0);
  __pipeline_commit();
  for (int k0 = 0, now = 0; k0 < k; k0 += depth, now ^= 1) {
    if (k0 + depth < k) fetch(at[now ^ 1], bt[now ^ 1], a, b, m, n, k, r0, c0, k0 + depth);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(1);
    for (int p = 0; p < depth; ++p)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) s[i][j] += at[now][y + 16 * i][p] * bt[now][p][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      if (r0 + y + 16 * i < m && c0 + x + 16 * j < n)
        c[(r0 + y + 16 * i) * n + c0 + x + 16 * j] = s[i][j];
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  product<<<((m + side - 1) / side) * ((n + side - 1) / side), 256, 0, gpu.stream>>>(a, b, c, m, n,
                                                                                     k);
}

// One 32 x 32 tiled product that takes strides for its second factor, and a direct middle step.
#include "contraction.hpp"

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k, int k_stride,
                        int n_stride) {
  __shared__ float sa[32][32], sb[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 32 + ty, col = blockIdx.x * 32 + tx;
  float sum = 0;
  for (int p = 0; p < k; p += 32) {
    sa[ty][tx] = row < m && p + tx < k ? a[row * k + p + tx] : 0;
    sb[ty][tx] = col < n && p + ty < k ? b[(p + ty) * k_stride + col * n_stride] : 0;
    __syncthreads();
    for (int q = 0; q < 32; q++) sum += sa[ty][q] * sb[q][tx];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

// second[x][t][v][b] = the sum over w and s of first[x][w][s][b] * op[w][v][t][s]
__global__ void apply_op(const float* first, const float* op, float* second, Extents e) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= e.left * e.site * e.link * e.right) return;
  int b = i % e.right, v = i / e.right % e.link;
  int t = i / e.right / e.link % e.site, x = i / e.right / e.link / e.site;
  float sum = 0;
  for (int w = 0; w < e.link; w++) {
    for (int s = 0; s < e.site; s++) {
      sum += first[((x * e.link + w) * e.site + s) * e.right + b] *
             op[((w * e.link + v) * e.site + t) * e.site + s];
    }
  }
  second[i] = sum;
}

void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents e, Gpu& gpu) {
  int size = e.left * e.site * e.right * e.link;
  float* first = gpu.scratch<float>(size);
  float* second = gpu.scratch<float>(size);
  dim3 block(32, 32);
  int m = e.left * e.link, n = e.site * e.right, k = e.left;
  product<<<dim3((n + 31) / 32, (m + 31) / 32), block, 0, gpu.stream>>>(left, state, first, m, n, k,
                                                                        n, 1);
  apply_op<<<(size + 255) / 256, 256, 0, gpu.stream>>>(first, op, second, e);
  m = e.left * e.site;
  n = e.right;
  k = e.link * e.right;
  product<<<dim3((n + 31) / 32, (m + 31) / 32), block, 0, gpu.stream>>>(second, right, out, m, n, k,
                                                                        1, k);
}

// No permutations: three kernels with a thread for each output index the tensors as they lie.
#include "contraction.hpp"

__global__ void apply_left(const float* left, const float* state, float* first, Extents e) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sb = e.site * e.right;
  if (i >= e.left * e.link * sb) return;
  float sum = 0;
  for (int a = 0; a < e.left; a++) sum += left[i / sb * e.left + a] * state[a * sb + i % sb];
  first[i] = sum;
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

__global__ void apply_right(const float* second, const float* right, float* out, Extents e) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= e.left * e.site * e.right) return;
  int vb = e.link * e.right, y = i % e.right, xt = i / e.right;
  float sum = 0;
  for (int p = 0; p < vb; p++) sum += second[xt * vb + p] * right[y * vb + p];
  out[i] = sum;
}

void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents e, Gpu& gpu) {
  int size = e.left * e.site * e.right * e.link;
  float* first = gpu.scratch<float>(size);
  float* second = gpu.scratch<float>(size);
  apply_left<<<(size + 255) / 256, 256, 0, gpu.stream>>>(left, state, first, e);
  apply_op<<<(size + 255) / 256, 256, 0, gpu.stream>>>(first, op, second, e);
  apply_right<<<(size / e.link + 255) / 256, 256, 0, gpu.stream>>>(second, right, out, e);
}

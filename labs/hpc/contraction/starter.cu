#include "contraction.hpp"

constexpr int block_size = 256;

__global__ void multiply_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int index = blockIdx.x * block_size + threadIdx.x;
  if (index >= m * n) return;
  float sum = 0;
  for (int p = 0; p < k; ++p) sum += a[index / n * k + p] * b[p * n + index % n];
  c[index] = sum;
}

// c = a b, where a is m x k and b is k x n. For the `fast` goal, put your own sgemm in its place.
void multiply(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const int blocks = (m * n + block_size - 1) / block_size;
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, c, m, n, k);
}

// TODO: write `permute`, which copies a tensor of four indices with those in another order. About
// 30 lines.

void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents extents, Gpu& gpu) {
  const auto [nx, ns, nb, nw] = extents;  // a is as long as x, t as s, y as b, and v as w
  float* first = gpu.scratch<float>(nx * ns * nb * nw);
  float* second = gpu.scratch<float>(nx * ns * nb * nw);

  // TODO: the sizes fit, but are the summed indices where a matrix product expects them?
  multiply(left, state, first, nx * nw, ns * nb, nx, gpu);      // sums over a
  multiply(first, op, second, nx * nb, ns * nw, nw * ns, gpu);  // over w and s
  multiply(second, right, out, nx * ns, nb, nw * nb, gpu);      // over v and b
}

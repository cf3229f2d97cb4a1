// Recursion gets cudaLimitStackSize (1 KB by default) on a GPU.
#include <cstdio>

__device__ __noinline__ int depth(int n, volatile int* up) {
  volatile int a[4] = {n, *up, n, n};
  return n == 0 ? 0 : depth(n - 1, a + (n & 3)) + (a[0] == n);
}
__global__ void k(int n, int* out) {
  volatile int z = 0;
  *out = depth(n, &z);
}

int main() {
  int* out;
  cudaMallocManaged(&out, 4);
  k<<<1, 1>>>(200, out);
  cudaError_t e = cudaDeviceSynchronize();
  printf("depth 200: %s", cudaGetErrorName(e));
  if (!e) printf(", result %d", *out);
  puts("");
  cudaFree(out);
}

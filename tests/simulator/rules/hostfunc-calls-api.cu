// A host function must not call the CUDA API (may give cudaErrorNotPermitted).
#include <cstdio>

#include "show.hpp"

__global__ void k(int* p) { *p = 1; }
int* d;

int main() {
  cudaMalloc(&d, 4);
  cudaStream_t s;
  cudaStreamCreate(&s);
  k<<<1, 1, 0, s>>>(d);
  cudaLaunchHostFunc(
      s,
      [](void*) {
        int h;
        SHOW(cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost));
      },
      nullptr);
  SHOW(cudaDeviceSynchronize());
  cudaFree(d);
}

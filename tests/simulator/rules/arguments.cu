// Return codes for odd arguments.
#include <cstdio>

#include "show.hpp"

__device__ int symbol;
__global__ void k() {}

int main() {
  void *p = nullptr, *q = nullptr;
  char *d, h[64] = {};
  int v;
  cudaEvent_t e;
  cudaMalloc(&d, 64);
  cudaMemset(d, 0, 64);
  SHOW(cudaMallocManaged(&p, 0));
  SHOW(cudaMallocManaged(&p, 4, 0));
  SHOW(cudaHostAlloc(&q, 4, 0xff00));
  SHOW(cudaEventCreateWithFlags(&e, 0xff00));
  SHOW(cudaEventCreateWithFlags(&e, cudaEventInterprocess));
  SHOW(cudaDeviceGetAttribute(&v, (cudaDeviceAttr)9999, 0));
  SHOW(cudaMemcpy2D(d, 0, h, 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, h, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(h, d, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, h, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(d, d + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(d, d + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(h, d, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpyToSymbol(symbol, h, 4, 0, cudaMemcpyHostToHost));
  SHOW(cudaMemcpyToSymbol(symbol, d, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(d, symbol, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&v, k, 2048, 0));
  printf("  blocks %d\n", v);
  for (int code : {214, 222, 702, 714, 715, 717, 908})
    printf("%d %s\n", code, cudaGetErrorName((cudaError_t)code));
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  printf("texturePitchAlignment %zu surfaceAlignment %zu maxTexture1D %d\n",
         prop.texturePitchAlignment, prop.surfaceAlignment, prop.maxTexture1D);
  cudaFree(p);
  cudaFreeHost(q);
  cudaFree(d);
}

// cudaFree does not synchronise for memory from cudaMallocAsync (cuda_runtime_api.h, cudaFree).
#include <cstdio>

__global__ void slow(int* p, int* done, long long cycles) {
  long long t = clock64();
  if (cycles)
    while (clock64() - t < cycles) {
    }
  *p = 1;
  *done = 1;
}

int main() {
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  int *p, *done;
  cudaMallocHost(&done, 4);
  *done = 0;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMallocAsync(&p, 4, s);
  slow<<<1, 1, 0, s>>>(p, done, prop.multiProcessorCount > 4 ? 500000000 : 0);
  cudaFree(p);
  printf("kernel had finished when cudaFree returned: %d\n", *(volatile int*)done);
  cudaDeviceSynchronize();
  cudaFreeHost(done);
}

// Device malloc has 8 MB unless cudaLimitMallocHeapSize raises it.
#include <cstdio>

#include "show.hpp"

__global__ void k(size_t bytes, int* ok) {
  void* p = malloc(bytes);
  *ok = p != nullptr;
  free(p);
}

int main() {
  int* ok;
  cudaMallocManaged(&ok, 4);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
  for (size_t mb : {1, 64, 256}) {
    k<<<1, 1>>>(mb << 20, ok);
    cudaDeviceSynchronize();
    printf("limit 128 MB, malloc of %zu MB succeeded: %d\n", mb, *ok);
  }
  cudaFree(ok);
}

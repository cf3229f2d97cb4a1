// cudaDeviceReset destroys all state: variables get their initial values again, and attributes are
// forgotten.
#include <cstdio>

__device__ int counter = 5;
__global__ void bump() { ++counter; }

int main() {
  int h;
  bump<<<1, 1>>>();
  cudaMemcpyFromSymbol(&h, counter, 4);
  printf("before reset %d\n", h);
  cudaDeviceReset();
  cudaMemcpyFromSymbol(&h, counter, 4);
  printf("after reset %d\n", h);
}

// cudaMemcpy from pageable memory may return before the DMA ends, so a non-blocking stream races
// with it.
#include <cstdio>
#include <vector>

__global__ void last(const int* d, int n, int want, int* stale) {
  if (d[n - 1] != want) ++*stale;
}

int main() {
  int *d, *stale;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaMalloc(&d, 4 << 20);
  cudaMallocHost(&stale, 4);
  for (int n : {1 << 10, 1 << 14, 1 << 18, 1 << 20}) {
    *stale = 0;
    for (int round = 1; round <= 50; ++round) {
      std::vector<int> h(n, round);
      cudaMemcpy(d, h.data(), n * 4, cudaMemcpyHostToDevice);
      last<<<1, 1, 0, s>>>(d, n, round, stale);
      cudaDeviceSynchronize();
    }
    printf("n = %d: stale reads %d of 50\n", n, *stale);
  }
  cudaFree(d);
  cudaFreeHost(stale);
}

// The host polls a mapped flag that a kernel sets: legal on a GPU.
#include <chrono>
#include <cstdio>

__global__ void k(volatile int* f) {
  *f = 1;
  __threadfence_system();
}

int main() {
  int* f;
  cudaHostAlloc(&f, 4, cudaHostAllocMapped);
  *f = 0;
  k<<<1, 1>>>(f);
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (!*(volatile int*)f && std::chrono::steady_clock::now() < end) {
  }
  printf("flag within 2 s: %d\n", *f);
  cudaDeviceSynchronize();
  cudaFreeHost(f);
}

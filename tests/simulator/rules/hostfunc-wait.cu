// A host function runs when the stream reaches it; the host may wait for it by its own means.
#include <chrono>
#include <cstdio>
#include <future>

__global__ void k(int* p) { *p = 1; }

int main() {
  int* d;
  cudaMalloc(&d, 4);
  cudaStream_t s;
  cudaStreamCreate(&s);
  std::promise<void> done;
  auto f = done.get_future();
  k<<<1, 1, 0, s>>>(d);
  cudaLaunchHostFunc(s, [](void* p) { static_cast<std::promise<void>*>(p)->set_value(); }, &done);
  printf("host function ran within 3 s: %d\n",
         f.wait_for(std::chrono::seconds(3)) == std::future_status::ready);
  cudaDeviceSynchronize();
  cudaFree(d);
}

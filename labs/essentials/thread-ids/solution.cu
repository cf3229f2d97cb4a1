#include "thread-ids.hpp"

__global__ void thread_ids_kernel(int* ids) {
  // The threads of all earlier blocks, and then the earlier threads of this one.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  ids[i] = i;
}

void lab::thread_ids(int* ids, int blocks, int threads, Gpu& gpu) {
  thread_ids_kernel<<<blocks, threads, 0, gpu.stream>>>(ids);
}

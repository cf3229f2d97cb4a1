#include "thread-ids.hpp"

// This runs on the GPU, once in every thread of the launch.
__global__ void thread_ids_kernel(int* ids) {
  // TODO: threadIdx.x starts again at 0 in each block. Count across the blocks. 1 line.
  const int i = threadIdx.x;
  ids[i] = i;
}

// This runs on the CPU, once.
void lab::thread_ids(int* ids, int blocks, int threads, Gpu& gpu) {
  // TODO: this launches 1 block. Launch as many as the caller asks for. 1 line.
  thread_ids_kernel<<<1, threads, 0, gpu.stream>>>(ids);
}

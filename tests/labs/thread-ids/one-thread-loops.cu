// The numbers are right, but this is a CPU's loop run on one thread of a GPU.
// expect on sim: goal-missed "one-each"
// expect on gpu: nothing
#include "thread-ids.hpp"

__global__ void thread_ids_kernel(int* ids, int count) {
  for (int i = 0; i < count; ++i) ids[i] = i;
}

void lab::thread_ids(int* ids, int blocks, int threads, Gpu& gpu) {
  thread_ids_kernel<<<1, 1, 0, gpu.stream>>>(ids, blocks * threads);
}

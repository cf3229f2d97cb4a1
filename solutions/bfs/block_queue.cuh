// A block gathers what it finds in shared memory, and adds it to the next frontier all at once.
#pragma once

#include <algorithm>

#include "pieces.cuh"

constexpr int block_size = 512;
constexpr int tasks_per_flush = 8;  // for each thread

struct BlockQueue {
  static constexpr int capacity = 4000;  // Two such queues fit in 64 KB.

  Edges pieces[capacity];
  Size size;  // Its pieces may pass the capacity. Its edges are only those that found room.
  Edges* destination;

  // What does not fit goes straight to `next`.
  __device__ void add(Edges list, Queue next) {
    const int first_edge = list.begin;
    int place = atomicAdd(&size.pieces, list.pieces());
    while (list.size() > 0 && place < capacity) pieces[place++] = list.take_piece();
    atomicAdd(&size.edges, list.begin - first_edge);
    next.add(list);
  }

  // All the block's threads call this together.
  __device__ void flush(Queue next) {
    __syncthreads();
    const int count = min(size.pieces, capacity);
    if (threadIdx.x == 0 && count > 0) destination = next.make_room({count, size.edges});
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += block_size) destination[i] = pieces[i];
  }
};

// The grid calls `work(task)` for each task up to `tasks`. What that adds to `found` ends in
// `next`.
__device__ void for_each_task(int tasks, BlockQueue& found, Queue next, auto work) {
  const int stride = gridDim.x * block_size;
  // The outer loop is the same for all of a block's threads, as it has barriers.
  for (int first = blockIdx.x * block_size; first < tasks; first += tasks_per_flush * stride) {
    if (threadIdx.x == 0) found.size = {};
    __syncthreads();
    const int end = min(tasks, first + tasks_per_flush * stride);
    for (int task = first + threadIdx.x; task < end; task += stride) work(task);
    found.flush(next);
  }
}

// No more blocks than a multiprocessor holds at once, so that each has much to gather.
inline int blocks_for(int tasks, Gpu& gpu) {
  return std::min((tasks - 1) / block_size + 1, 2048 / block_size * gpu.sm_count);
}

// The heads that a block takes together, because they use the same keys.
#pragma once

#include "parts.cuh"

namespace {

// A group of more than `most` heads is shared out among neighbouring blocks.
template <int size, int most>
struct Group {
  static dim3 grid(const Call& call, int batch) {
    return dim3(call.kv_heads * divide_up(call.heads / call.kv_heads, most), batch);
  }

  __device__ explicit Group(const Call& call) {
    const int whole = call.heads / call.kv_heads;
    const int blocks = divide_up(whole, most);
    const int kv_index = blockIdx.y * call.kv_heads + blockIdx.x / blocks;
    const int skipped = blockIdx.x % blocks * most;
    start = kv_index * call.capacity * size;
    first = kv_index * whole + skipped;
    count = min(whole - skipped, most);
  }

  // Merges each head's summaries, which the block has just written, and hands the results in.
  template <int each>
  __device__ void finish_all(const Call& call, Summary<size>* of_parts,
                             const Summary<size> (&summaries)[most][each]) const {
    __syncthreads();
    for (int i = threadIdx.x; i < count * size; i += block_size) {
      finish(call, of_parts, first + i / size, i % size,
             merge(summaries[i / size], each, i % size));
    }
  }

  int start;  // of its keys and values in the caches
  int first;  // of its heads, among those of all sequences
  int count;
};

}  // namespace

#include "merge.hpp"

using lab::Run;

constexpr int block_size = 256;
constexpr int items = 8;  // outputs for each thread

// How many of the first `count` outputs come from a. The others come from b.
__device__ int co_rank(Run a, Run b, int count) {
  // TODO: this is the answer only if all of a lies below b. Search for it. About 10 lines.
  return min(count, a.size);
}

__global__ void merge_kernel(Run a, Run b, int* keys, int* values) {
  const int first = (blockIdx.x * block_size + threadIdx.x) * items;
  const int end = min(first + items, a.size + b.size);
  if (first >= end) return;
  int i = co_rank(a, b, first);
  int j = first - i;
  for (int place = first; place < end; ++place) {
    // TODO: take the pair with the lesser key, unless a run has ended. One line.
    const bool takes_a = i < a.size;
    keys[place] = takes_a ? a.keys[i] : b.keys[j];
    values[place] = takes_a ? a.values[i++] : b.values[j++];
  }
}

void lab::merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                const int* b_values, int b_size, int* keys, int* values, Gpu& gpu) {
  const Run a{a_keys, a_values, a_size};
  const Run b{b_keys, b_values, b_size};
  const int blocks = (a.size + b.size - 1) / (block_size * items) + 1;
  merge_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, keys, values);
}

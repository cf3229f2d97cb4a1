// A sequence's keys in parts, one for each blockIdx.z, and the kernel that merges them.
#pragma once

#include <algorithm>

#include <warpcamp/error.hpp>

#include "decode-attention.hpp"
#include "summary.cuh"

namespace {

constexpr int key_multiple = 64;  // what a block takes in one go, at most
constexpr int most_mergers = 8;   // threads for each column

__host__ __device__ int divide_up(int count, int each) { return (count + each - 1) / each; }

// The host does not know the lengths, so each block finds its own keys. It may have none.
struct Part {
  __device__ explicit Part(int length) {
    const int keys = divide_up(length, gridDim.z * key_multiple) * key_multiple;
    first = blockIdx.z * keys;
    end = min(first + keys, length);
  }

  int first;
  int end;
};

template <int size>
__device__ void store_column(Summary<size>& summary, int col, Column column) {
  if (col == 0) {
    summary.peak = column.peak;
    summary.total = column.total;
  }
  summary.mix[col] = column.mix;
}

// Hands in a block's result for head number `index` of all. A lone part is the answer already.
template <int size>
__device__ void finish(const Call& call, Summary<size>* of_parts, int index, int col,
                       Column column) {
  if (gridDim.z == 1) {
    call.out[index * size + col] = column.mix / column.total;
  } else {
    store_column(of_parts[size_t{gridDim.z} * index + blockIdx.z], col, column);
  }
}

// A block for each head. Each row of its threads merges some parts, and the first merges the rows.
template <int size>
__global__ void __launch_bounds__(size* most_mergers)
    merge_kernel(const Summary<size>* of_parts, int parts, float* out) {
  __shared__ Summary<size> of_rows[most_mergers];
  const int col = threadIdx.x;
  const int first = threadIdx.y * parts / blockDim.y;
  const int end = (threadIdx.y + 1) * parts / blockDim.y;
  const Column some = merge(of_parts + size_t{blockIdx.x} * parts + first, end - first, col);
  store_column(of_rows[threadIdx.y], col, some);
  __syncthreads();
  if (threadIdx.y > 0) return;
  const Column all = merge(of_rows, blockDim.y, col);
  out[blockIdx.x * size + col] = all.mix / all.total;
}

// All parts at once is best, as then they end together. If that makes them so long that one
// sequence could outlast the others by much, go for many waves of short ones. A few keys take less
// time than a merge would.
int parts_for(int capacity, int that_fit) {
  constexpr int long_part = 8192;
  constexpr int short_part = 1024;
  constexpr int few_keys = 256;
  if (capacity <= few_keys) return 1;
  if (that_fit * long_part < capacity) return divide_up(capacity, short_part);
  return std::min(that_fit, divide_up(capacity, key_multiple));
}

// `grid` has the blocks for one part.
template <int size>
void attend_in_parts(void (*kernel)(Call, Summary<size>*), dim3 grid, const Call& call, Gpu& gpu) {
  int resident = 0;
  warpcamp::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block_size, 0));
  const int that_fit = resident * gpu.sm_count / static_cast<int>(grid.x * grid.y);
  const int parts = parts_for(call.capacity, that_fit);
  const int all_heads = grid.y * call.heads;
  auto* of_parts = parts > 1 ? gpu.scratch<Summary<size>>(size_t{1} * all_heads * parts) : nullptr;

  grid.z = parts;
  kernel<<<grid, block_size, 0, gpu.stream>>>(call, of_parts);
  if (parts == 1) return;
  const dim3 mergers(size, std::min(divide_up(parts, 4), most_mergers));
  merge_kernel<<<all_heads, mergers, 0, gpu.stream>>>(of_parts, parts, call.out);
}

}  // namespace

// The peer: CUB's merge of pairs, which takes any types and any order. Its manual does not promise
// a stable merge, but it gives one, and is checked for that like any other answer.
#include <warpcamp/error.hpp>

#include "merge.hpp"

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

void lab::merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                const int* b_values, int b_size, int* keys, int* values, Gpu& gpu) {
  size_t bytes = 0;
  const auto call = [&](void* storage) {
    warpcamp::check(cub::DeviceMerge::MergePairs(storage, bytes, a_keys, a_values, a_size, b_keys,
                                                 b_values, b_size, keys, values, {}, gpu.stream));
  };
  call(nullptr);  // without storage, the call only says how much it needs
  call(gpu.scratch<char>(bytes));
}

#else  // Older toolkits have this algorithm only in Thrust, which allocates its own storage.
#include <thrust/execution_policy.h>
#include <thrust/merge.h>

void lab::merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
                const int* b_values, int b_size, int* keys, int* values, Gpu& gpu) {
  thrust::merge_by_key(thrust::cuda::par_nosync.on(gpu.stream), a_keys, a_keys + a_size, b_keys,
                       b_keys + b_size, a_values, b_values, keys, values);
}
#endif

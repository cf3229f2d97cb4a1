// The peer: CUB's single-pass reduction by key, with the same iterators as the solution. Thrust
// has a kernel of its own for this, which is faster than that of CCCL 3.0 and slower than that of
// 3.5. docs/results.md has both.
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cub/device/device_reduce.cuh>

#include <warpcamp/error.hpp>

#include "group-by.hpp"

// Means cannot be combined with each other, but sums and counts can.
struct Tally {
  float sum;
  int count;
};

struct TallyOfOne {
  __host__ __device__ Tally operator()(float value) const { return {value, 1}; }
};

struct Combine {
  __host__ __device__ Tally operator()(Tally a, Tally b) const {
    return {a.sum + b.sum, a.count + b.count};
  }
};

struct Mean {
  __host__ __device__ float operator()(Tally tally) const { return tally.sum / tally.count; }
};

void lab::group_by(const int* keys, const float* values, int* group_keys, float* means,
                   size_t* groups, size_t n, Gpu& gpu) {
  const auto tallies = thrust::make_transform_iterator(values, TallyOfOne{});
  const auto totals = thrust::make_transform_output_iterator(means, Mean{});
  size_t* count = gpu.scratch<size_t>(1);
  size_t bytes = 0;
  const auto reduce = [&](void* storage) {
    warpcamp::check(cub::DeviceReduce::ReduceByKey(storage, bytes, keys, group_keys, tallies,
                                                   totals, count, Combine{}, static_cast<int>(n),
                                                   gpu.stream));
  };
  reduce(nullptr);  // without storage, the call only says how much it needs
  reduce(gpu.scratch<char>(bytes));
  warpcamp::check(
      cudaMemcpyAsync(groups, count, sizeof *count, cudaMemcpyDeviceToHost, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
}

#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reduce.h>

#include <cuda/std/functional>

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
  // No array of tallies exists: they are made as values are read, and divided as they are written.
  const auto tallies = thrust::make_transform_iterator(values, TallyOfOne{});
  const auto totals = thrust::make_transform_output_iterator(means, Mean{});
  const auto ends = thrust::reduce_by_key(thrust::cuda::par.on(gpu.stream), keys, keys + n, tallies,
                                          group_keys, totals, cuda::std::equal_to<>{}, Combine{});
  *groups = ends.first - group_keys;
}

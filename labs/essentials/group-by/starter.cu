#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reduce.h>

#include <cuda/std/functional>

#include "group-by.hpp"

void lab::group_by(const int* keys, const float* values, int* group_keys, float* means,
                   size_t* groups, size_t n, Gpu& gpu) {
  // TODO: this gives each group's sum. Make it the mean, and still read the table only once.
  // About 20 lines, most of them in three small function objects.
  const auto ends = thrust::reduce_by_key(thrust::cuda::par.on(gpu.stream), keys, keys + n, values,
                                          group_keys, means);
  *groups = ends.first - group_keys;
}

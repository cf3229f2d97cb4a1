// Count in many copies of the histogram, and add those up at the end. An algorithm has no blocks,
// and so no shared memory, but atomics on different addresses do not queue for each other.
#include <cuda/iterator>
#include <cuda/std/algorithm>
#include <cuda/std/execution>

#include "pair_steps.cuh"
#include "stdpar.hpp"

constexpr int most_copies = 256;

void lab::stdpar(const float* x, const float* y, const float* z, const float* boxes, int frames,
                 int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const int copies = cuda::std::min(frames * atoms, most_copies);
  auto* partial = gpu.scratch<unsigned long long>(copies * bins);
  const auto count_pairs = [=] __device__(int i) {
    const int frame = i / atoms;
    const float3 own = {x[i], y[i], z[i]};
    const float3 box = {boxes[3 * frame], boxes[3 * frame + 1], boxes[3 * frame + 2]};
    unsigned long long* histogram = partial + i % copies * bins;
    for (int j = i + 1; j < (frame + 1) * atoms; ++j) {
      const float dx = offset(own.x, x[j], box.x);
      const float dy = offset(own.y, y[j], box.y);
      const float dz = offset(own.z, z[j], box.z);
      const int bin = static_cast<int>(cuda::std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) add(histogram[bin], 2);
    }
  };
  const auto total = [=] __host__ __device__(int bin) {
    unsigned long long sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += partial[copy * bins + bin];
    return sum;
  };

  const auto policy = cuda::execution::gpu.with(gpu.stream);
  const cuda::counting_iterator zero(0);
  cuda::std::fill_n(policy, partial, copies * bins, 0);
  cuda::std::for_each_n(policy, zero, frames * atoms, count_pairs);
  cuda::std::transform(policy, zero, zero + bins, counts, total);
}

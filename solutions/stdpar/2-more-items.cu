// Make 32 items of each atom, which share its partners. The range is all the parallelism that the
// library can see, and there are fewer atoms than the GPU has room for threads.
#include <cuda/iterator>
#include <cuda/std/algorithm>
#include <cuda/std/execution>

#include "pair_steps.cuh"
#include "stdpar.hpp"

constexpr int most_copies = 256;
constexpr int shares = 32;

void lab::stdpar(const float* x, const float* y, const float* z, const float* boxes, int frames,
                 int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const int copies = cuda::std::min(frames * atoms, most_copies);
  auto* partial = gpu.scratch<unsigned long long>(copies * bins);
  const auto count_pairs = [=] __device__(size_t item) {
    const int i = static_cast<int>(item / shares);
    const int share = static_cast<int>(item % shares);
    const int frame = i / atoms;
    const float3 own = {x[i], y[i], z[i]};
    const float3 box = {boxes[3 * frame], boxes[3 * frame + 1], boxes[3 * frame + 2]};
    unsigned long long* histogram = partial + i % copies * bins;
    for (int j = i + 1 + share; j < (frame + 1) * atoms; j += shares) {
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
  cuda::std::for_each_n(policy, cuda::counting_iterator<size_t>(0), size_t{shares} * frames * atoms,
                        count_pairs);
  cuda::std::transform(policy, zero, zero + bins, counts, total);
}

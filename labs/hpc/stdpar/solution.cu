#include <cuda/iterator>
#include <cuda/std/algorithm>
#include <cuda/std/atomic>
#include <cuda/std/cmath>
#include <cuda/std/execution>

#include "stdpar.hpp"

// The offset along one axis from a to the nearest image of b.
__device__ float offset(float a, float b, float side) {
  const float plain = b - a;
  return plain - side * cuda::std::rint(plain / side);
}

// Only the total matters, so the addition need not be ordered with anything else.
__device__ void add(unsigned long long& count, unsigned long long amount) {
  cuda::std::atomic_ref(count).fetch_add(amount, cuda::std::memory_order_relaxed);
}

void lab::stdpar(const float* x, const float* y, const float* z, const float* boxes, int frames,
                 int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const auto count_pairs = [=] __device__(int i) {
    const int frame = i / atoms;
    const float3 own = {x[i], y[i], z[i]};
    const float3 box = {boxes[3 * frame], boxes[3 * frame + 1], boxes[3 * frame + 2]};
    for (int j = i + 1; j < (frame + 1) * atoms; ++j) {
      const float dx = offset(own.x, x[j], box.x);
      const float dy = offset(own.y, y[j], box.y);
      const float dz = offset(own.z, z[j], box.z);
      const int bin = static_cast<int>(cuda::std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) add(counts[bin], 2);
    }
  };

  const auto policy = cuda::execution::gpu.with(gpu.stream);
  cuda::std::fill_n(policy, counts, bins, 0);
  cuda::std::for_each_n(policy, cuda::counting_iterator(0), frames * atoms, count_pairs);
}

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
    const float* box = boxes + 3 * frame;
    for (int j = i + 1; j < (frame + 1) * atoms; ++j) {
      const float dx = offset(x[i], x[j], box[0]);
      const float dy = offset(y[i], y[j], box[1]);
      const float dz = offset(z[i], z[j], box[2]);
      const int bin = static_cast<int>(cuda::std::sqrt(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < bins) add(counts[bin], 2);
    }
  };

  const auto policy = cuda::execution::gpu.with(gpu.stream);
  cuda::std::fill_n(policy, counts, bins, 0);
  cuda::std::for_each_n(policy, cuda::counting_iterator(0), frames * atoms, count_pairs);
}

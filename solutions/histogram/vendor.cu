// The peer: CUB's histogram with evenly spaced bins. Like the first rung, it is faster on skewed
// input than on uniform.
#include <cub/device/device_histogram.cuh>

#include <warpcamp/error.hpp>

#include "histogram.hpp"

constexpr int bins = 256;

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  // CUB wants a signed count, and drops to 32-bit offsets by itself where they fit.
  const auto samples = static_cast<long long>(n);
  size_t storage_bytes = 0;  // without storage, the call only says how much it needs
  const auto run = [&](void* storage) {
    warpcamp::check(cub::DeviceHistogram::HistogramEven(storage, storage_bytes, bytes, counts,
                                                        bins + 1, 0, bins, samples, gpu.stream));
  };
  run(nullptr);
  run(gpu.scratch<char>(storage_bytes));
}

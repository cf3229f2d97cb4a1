// The peer: CUB's single-pass selection, which takes any type and any test.
#include <algorithm>
#include <cub/device/device_select.cuh>

#include <warpcamp/error.hpp>

#include "compact.hpp"

struct AtLeast {
  int threshold;
  __device__ bool operator()(int value) const { return value >= threshold; }
};

void cub_select(const int* in, int* out, unsigned* count, int n, int threshold, Gpu& gpu) {
  size_t bytes = 0;  // without storage, the call only says how much it needs
  warpcamp::check(
      cub::DeviceSelect::If(nullptr, bytes, in, out, count, n, AtLeast{threshold}, gpu.stream));
  warpcamp::check(cub::DeviceSelect::If(gpu.scratch<char>(bytes), bytes, in, out, count, n,
                                        AtLeast{threshold}, gpu.stream));
}

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  // CUB 2 takes only an int, and CUB 3.0 faults when it keeps nearly all of 2^31 elements.
  constexpr size_t longest = size_t{1} << 30;
  if (n <= longest) {
    cub_select(in, out, count, static_cast<int>(n), threshold, gpu);
    return;
  }
  unsigned total = 0;
  for (size_t first = 0; first < n; first += longest) {
    const auto length = static_cast<int>(std::min(longest, n - first));
    cub_select(in + first, out + total, count, length, threshold, gpu);
    unsigned kept = 0;
    warpcamp::check(cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost));
    total += kept;
  }
  warpcamp::check(cudaMemcpy(count, &total, sizeof total, cudaMemcpyHostToDevice));
}

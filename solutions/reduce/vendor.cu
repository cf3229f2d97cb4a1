// The peer: CUB's device-wide sum. It stores a sum for each block, and adds those in a second
// kernel. That launch is why it trails on small inputs. In return it gives the same bits on every
// run on one GPU, which the rungs, with their atomics, do not.
#include <climits>
#include <cub/device/device_reduce.cuh>

#include <warpcamp/error.hpp>

#include "reduce.hpp"

template <class Count>
void cub_sum(const float* x, float* sum, Count n, Gpu& gpu) {
  size_t bytes = 0;  // without storage, the call only says how much it needs
  warpcamp::check(cub::DeviceReduce::Sum(nullptr, bytes, x, sum, n, gpu.stream));
  warpcamp::check(cub::DeviceReduce::Sum(gpu.scratch<char>(bytes), bytes, x, sum, n, gpu.stream));
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  // CUB indexes with the type of the count, and 32 bits are cheaper.
  if (n <= INT_MAX) {
    cub_sum(x, sum, static_cast<int>(n), gpu);
  } else {
    cub_sum(x, sum, n, gpu);
  }
}

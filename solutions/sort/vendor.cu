// The peer: CUB's radix sort of keys alone, which is the same one-sweep method. It also sorts other
// types, pairs of keys and values, and arrays past 2^31 keys.
#include <cub/device/device_radix_sort.cuh>

#include <warpcamp/error.hpp>

#include "sort.hpp"

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  // CUB indexes with the type of the count, and 32 bits are cheaper.
  const int count = static_cast<int>(n);
  size_t bytes = 0;  // without storage, the call only says how much it needs
  warpcamp::check(
      cub::DeviceRadixSort::SortKeys(nullptr, bytes, in, out, count, 0, 32, gpu.stream));
  warpcamp::check(cub::DeviceRadixSort::SortKeys(gpu.scratch<char>(bytes), bytes, in, out, count, 0,
                                                 32, gpu.stream));
}

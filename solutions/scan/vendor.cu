// The peer: CUB's single-pass inclusive sum. It is a decoupled look-back too, and works for any
// type and any associative operator.
#include <climits>
#include <cub/device/device_scan.cuh>

#include <warpcamp/error.hpp>

#include "scan.hpp"

template <class Count>
void cub_scan(const unsigned* in, unsigned* out, Count n, Gpu& gpu) {
  size_t bytes = 0;  // without storage, the call only says how much it needs
  warpcamp::check(cub::DeviceScan::InclusiveSum(nullptr, bytes, in, out, n, gpu.stream));
  warpcamp::check(
      cub::DeviceScan::InclusiveSum(gpu.scratch<char>(bytes), bytes, in, out, n, gpu.stream));
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  // CUB indexes with the type of the count, and 32 bits are cheaper.
  if (n <= INT_MAX) {
    cub_scan(in, out, static_cast<int>(n), gpu);
    return;
  }
#if CUB_VERSION >= 200800
  cub_scan(in, out, n, gpu);
#else
  // Before 2.8 the public call takes only an int. The layer under it takes any count.
  using Scan = cub::DispatchScan<const unsigned*, unsigned*, cub::Sum, cub::NullType, size_t>;
  size_t bytes = 0;
  warpcamp::check(Scan::Dispatch(nullptr, bytes, in, out, {}, {}, n, gpu.stream));
  warpcamp::check(Scan::Dispatch(gpu.scratch<char>(bytes), bytes, in, out, {}, {}, n, gpu.stream));
#endif
}

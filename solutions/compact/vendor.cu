// The peer: CUB's single-pass selection.
#include <cub/device/device_select.cuh>

#include "compact.hpp"

struct AtLeast {
  int threshold;
  __device__ bool operator()(int value) const { return value >= threshold; }
};

void lab::compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu) {
  size_t bytes = 0;
  const auto select = [&](void* storage) {
#if CUB_VERSION >= 200800
    cub::DeviceSelect::If(storage, bytes, in, out, count, n, AtLeast{threshold}, gpu.stream);
#else
    // Before 2.8 the public call may take only an int. The layer under it takes any count.
    using Select = cub::DispatchSelectIf<const int*, cub::NullType*, int*, unsigned*, AtLeast,
                                         cub::NullType, unsigned, false>;
    Select::Dispatch(storage, bytes, in, nullptr, out, count, {threshold}, {}, n, gpu.stream);
#endif
  };
  select(nullptr);  // without storage, the call only says how much it needs
  select(gpu.scratch<char>(bytes));
}

// Neighbouring floats that move in one instruction, for code that leaves their number open.
#pragma once

namespace warpcamp::steps {

/// Like float, float2 or float4, for a width of 1, 2 or 4, but a loop can index it.
template <int width>
struct alignas(width * sizeof(float)) Pack {
  float at[width];
};

/// `from` must be a multiple of the pack's size in bytes.
template <int width>
__device__ Pack<width> load_pack(const float* from) {
  return *reinterpret_cast<const Pack<width>*>(from);
}

/// `to` must be a multiple of the pack's size in bytes.
template <int width>
__device__ void store_pack(float* to, const Pack<width>& pack) {
  *reinterpret_cast<Pack<width>*>(to) = pack;
}

}  // namespace warpcamp::steps

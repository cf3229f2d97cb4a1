// Spend fewer instructions on a pixel. The scales are divided out on the host, U and V come in one
// load, indices are unsigned so that halving is a shift, and bytes become floats by their bits.
#include "bit_masks.cuh"
#include "detect.hpp"

using lab::Box;
using lab::Size;

constexpr int tile_width = 64;
constexpr int tile_height = 4;

// The frame's two rows, or two columns, on either side of one of the image's.
struct Taps {
  unsigned before;
  unsigned after;
  float weight;  // of `after`
};

__device__ Taps taps(int index, float scale, int from) {
  const float place = fmaxf((index + 0.5F) * scale - 0.5F, 0);
  const int before = static_cast<int>(place);
  return {static_cast<unsigned>(before), static_cast<unsigned>(min(before + 1, from - 1)),
          place - before};
}

// Byte `index` of `bytes`, less `offset`. The byte goes in the lowest bits of the float 2^23, where
// a bit is worth 1, so one subtraction both converts it and takes the offset off.
__device__ float byte_less(unsigned bytes, int index, float offset) {
  constexpr float base = 1 << 23;
  return __uint_as_float(__byte_perm(bytes, __float_as_uint(base), 0x7440 + index)) -
         (base + offset);
}

__device__ float3 pixel_at(const uint8_t* frame, Size size, unsigned row, unsigned col) {
  const auto* chromas = reinterpret_cast<const uint16_t*>(frame);
  const unsigned chroma = chromas[(size.height + row / 2) * (size.width / 2U) + col / 2];
  const float y = byte_less(frame[row * size.width + col], 0, 16) * (1.F / 219);
  const float u = byte_less(chroma, 0, 128);
  const float v = byte_less(chroma, 1, 128);
  return {__saturatef(y + 1.5748F / 224 * v),
          __saturatef(y - 0.1873F / 224 * u - 0.4681F / 224 * v),
          __saturatef(y + 1.8556F / 224 * u)};
}

__device__ float3 blend(float3 a, float3 b, float weight) {
  return {a.x + weight * (b.x - a.x), a.y + weight * (b.y - a.y), a.z + weight * (b.z - a.z)};
}

__global__ void preprocess_kernel(const uint8_t* __restrict__ frames, float* __restrict__ images,
                                  Size from, Size to, float2 scale) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= to.height || col >= to.width) return;
  const uint8_t* frame = frames + blockIdx.z * (from.height * from.width * 3 / 2);

  const Taps rows = taps(row, scale.y, from.height);
  const Taps cols = taps(col, scale.x, from.width);
  const auto along = [&](unsigned frame_row) {
    return blend(pixel_at(frame, from, frame_row, cols.before),
                 pixel_at(frame, from, frame_row, cols.after), cols.weight);
  };
  const float3 colour = blend(along(rows.before), along(rows.after), rows.weight);

  const unsigned plane = to.height * to.width;
  const unsigned red = blockIdx.z * 3 * plane + row * to.width + col;
  images[red] = (colour.x - 0.485F) * (1 / 0.229F);
  images[red + plane] = (colour.y - 0.456F) * (1 / 0.224F);
  images[red + 2 * plane] = (colour.z - 0.406F) * (1 / 0.225F);
}

void lab::preprocess(const uint8_t* frames, float* images, int count, Size from, Size to,
                     Gpu& gpu) {
  const float2 scale{static_cast<float>(from.width) / to.width,
                     static_cast<float>(from.height) / to.height};
  const dim3 tiles(1 + (to.width - 1) / tile_width, 1 + (to.height - 1) / tile_height, count);
  preprocess_kernel<<<tiles, dim3(tile_width, tile_height), 0, gpu.stream>>>(frames, images, from,
                                                                             to, scale);
}

void lab::suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
                   float threshold, Gpu& gpu) {
  const unsigned* rivals = compare_all_pairs(boxes, labels, count, candidates, threshold, gpu);
  settle_kernel<<<count, chunks_of(candidates) * warp_size, 0, gpu.stream>>>(rivals, keep,
                                                                             candidates);
}

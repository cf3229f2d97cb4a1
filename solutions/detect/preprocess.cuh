// preprocess, as the lab's solution has it.
#pragma once

#include "detect.hpp"

using lab::Size;

constexpr int tile_width = 32;
constexpr int tile_height = 8;

inline __device__ float3 pixel_at(const uint8_t* frame, Size size, int row, int col) {
  const uint8_t* chroma = frame + (size.height + row / 2) * size.width + col / 2 * 2;
  const float y = (frame[row * size.width + col] - 16) * (1.F / 219);
  const float u = (chroma[0] - 128) * (1.F / 224);
  const float v = (chroma[1] - 128) * (1.F / 224);
  return {__saturatef(y + 1.5748F * v), __saturatef(y - 0.1873F * u - 0.4681F * v),
          __saturatef(y + 1.8556F * u)};
}

// The frame's two rows, or two columns, on either side of one of the image's.
struct Taps {
  int before;
  int after;
  float weight;  // of `after`
};

inline __device__ Taps taps(int index, int from, int to) {
  const float place = fmaxf((index + 0.5F) * from / to - 0.5F, 0);
  const int before = static_cast<int>(place);
  return {before, min(before + 1, from - 1), place - before};
}

inline __device__ float3 blend(float3 a, float3 b, float weight) {
  return {a.x + weight * (b.x - a.x), a.y + weight * (b.y - a.y), a.z + weight * (b.z - a.z)};
}

static __global__ void preprocess_kernel(const uint8_t* frames, float* images, Size from, Size to) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= to.height || col >= to.width) return;
  const uint8_t* frame = frames + blockIdx.z * (from.height * from.width * 3 / 2);

  const Taps rows = taps(row, from.height, to.height);
  const Taps cols = taps(col, from.width, to.width);
  const auto along = [&](int frame_row) {
    return blend(pixel_at(frame, from, frame_row, cols.before),
                 pixel_at(frame, from, frame_row, cols.after), cols.weight);
  };
  const float3 colour = blend(along(rows.before), along(rows.after), rows.weight);

  const int plane = to.height * to.width;
  float* red = images + blockIdx.z * 3 * plane + row * to.width + col;
  red[0] = (colour.x - 0.485F) * (1 / 0.229F);
  red[plane] = (colour.y - 0.456F) * (1 / 0.224F);
  red[2 * plane] = (colour.z - 0.406F) * (1 / 0.225F);
}

inline void preprocess_in_tiles(const uint8_t* frames, float* images, int count, Size from, Size to,
                                Gpu& gpu) {
  const dim3 tiles(1 + (to.width - 1) / tile_width, 1 + (to.height - 1) / tile_height, count);
  preprocess_kernel<<<tiles, dim3(tile_width, tile_height), 0, gpu.stream>>>(frames, images, from,
                                                                             to);
}

#include "detect.hpp"

using lab::Box;
using lab::Size;

constexpr int tile_width = 32;
constexpr int tile_height = 8;
constexpr int suppress_threads = 256;

__device__ float3 pixel_at(const uint8_t* frame, Size size, int row, int col) {
  const uint8_t* chroma = frame + (size.height + row / 2) * size.width + col / 2 * 2;
  const float y = (frame[row * size.width + col] - 16) * (1.F / 219);
  const float u = (chroma[0] - 128) * (1.F / 224);
  const float v = (chroma[1] - 128) * (1.F / 224);
  return {__saturatef(y + 1.5748F * v), __saturatef(y - 0.1873F * u - 0.4681F * v),
          __saturatef(y + 1.8556F * u)};
}

__global__ void preprocess_kernel(const uint8_t* frames, float* images, Size from, Size to) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= to.height || col >= to.width) return;
  const uint8_t* frame = frames + blockIdx.z * (from.height * from.width * 3 / 2);

  // TODO: this takes the nearest pixel. Blend the four around the exact place. About 15 lines.
  const int frame_row = (2 * row + 1) * from.height / (2 * to.height);
  const int frame_col = (2 * col + 1) * from.width / (2 * to.width);
  const float3 colour = pixel_at(frame, from, frame_row, frame_col);

  const int plane = to.height * to.width;
  float* red = images + blockIdx.z * 3 * plane + row * to.width + col;
  red[0] = (colour.x - 0.485F) * (1 / 0.229F);
  red[plane] = (colour.y - 0.456F) * (1 / 0.224F);
  red[2 * plane] = (colour.z - 0.406F) * (1 / 0.225F);
}

void lab::preprocess(const uint8_t* frames, float* images, int count, Size from, Size to,
                     Gpu& gpu) {
  const dim3 tiles(1 + (to.width - 1) / tile_width, 1 + (to.height - 1) / tile_height, count);
  preprocess_kernel<<<tiles, dim3(tile_width, tile_height), 0, gpu.stream>>>(frames, images, from,
                                                                             to);
}

// A block for each frame.
__global__ void suppress_kernel(const Box* boxes, const int* labels, int* keep, int candidates,
                                float threshold) {
  boxes += blockIdx.x * candidates;
  labels += blockIdx.x * candidates;
  keep += blockIdx.x * candidates;

  __shared__ bool alive[lab::most_candidates];
  for (int i = threadIdx.x; i < candidates; i += blockDim.x) alive[i] = true;
  __syncthreads();

  // TODO: go through the boxes in order, and let each that is still alive drop the later ones that
  // it overlaps. About 15 lines.

  for (int i = threadIdx.x; i < candidates; i += blockDim.x) keep[i] = alive[i];
}

void lab::suppress(const Box* boxes, const int* labels, int* keep, int count, int candidates,
                   float threshold, Gpu& gpu) {
  suppress_kernel<<<count, suppress_threads, 0, gpu.stream>>>(boxes, labels, keep, candidates,
                                                              threshold);
}

// The indices, borders and copies of Winograd's method, without its arithmetic. A block takes 32
// tiles for 64 filters, and 8 channels at a step.
#pragma once

#include <warpcamp/steps/float_copies.cuh>

#include "conv2d.hpp"

namespace winograd {

constexpr int points = 16;
constexpr int block_size = 256;
constexpr int block_tiles = 32;  // one for each lane of a warp
constexpr int depth = 8;         // a channel for each warp
constexpr int block_filters = 64;

constexpr __host__ __device__ int pieces(int count, int size) { return (count + size - 1) / size; }

struct alignas(16) Weights {
  float values[depth][points][block_filters];
};

struct Stage {
  Weights weights;
  float pixels[depth][points][block_tiles];
};

// packed[filter tile][step], transformed, and padded with zeros.
template <class Transform>
__global__ void pack_weights(const float* __restrict__ weights, Weights* packed, ConvShape shape) {
  const int steps = pieces(shape.channels, depth);
  const int first_filter = blockIdx.x / steps * block_filters;
  const int first_tap = blockIdx.x % steps * depth * 9;
  // Neighbours load along a filter, but store across the filters.
  __shared__ float taps[block_filters][depth * 9 + 1];
#pragma unroll
  for (int turn = 0; turn < 9; ++turn) {
    const int i = (turn * depth + threadIdx.y) * block_filters + threadIdx.x;
    const int filter = first_filter + i / (depth * 9);
    const int tap = first_tap + i % (depth * 9);
    const bool inside = filter < shape.filters && tap < shape.channels * 9;
    taps[i / (depth * 9)][i % (depth * 9)] =
        inside ? weights[filter * shape.channels * 9 + tap] : 0;
  }
  __syncthreads();
  float g[9];
  for (int tap = 0; tap < 9; ++tap) g[tap] = taps[threadIdx.x][threadIdx.y * 9 + tap];
#pragma unroll
  for (int point = 0; point < points; ++point) {
    packed[blockIdx.x].values[threadIdx.y][point][threadIdx.x] = Transform{}(g, point);
  }
}

// Launches that kernel, and gives its output, which is scratch memory. Transform{}(g, point) has to
// give one of the 16 points of the filter whose taps are g[0] to g[8].
template <class Transform>
const Weights* pack(const float* weights, ConvShape shape, Gpu& gpu) {
  const int packs = pieces(shape.filters, block_filters) * pieces(shape.channels, depth);
  Weights* packed = gpu.scratch<Weights>(packs);
  pack_weights<Transform>
      <<<packs, dim3(block_filters, depth), 0, gpu.stream>>>(weights, packed, shape);
  return packed;
}

// 2 x 2 outputs, and the 4 x 4 pixels that they need. The tiles of all images are numbered in one
// sequence.
class Tile {
 public:
  float pixels[4][4];

  __device__ Tile(ConvShape shape, int number) : shape_(shape) {
    const int down = pieces(shape.rows, 2);
    const int across = pieces(shape.cols, 2);
    image_ = number / across / down;
    row_ = number / across % down * 2;
    col_ = number % across * 2;
#pragma unroll
    for (int i = 0; i < points; ++i) {
      if (is_pixel(row_ - 1 + i / 4, col_ - 1 + i % 4)) inside_ |= 1U << i;
    }
  }

  // Sets `pixels`, with zeros for the border and for a channel or an image that does not exist.
  __device__ void load(const float* __restrict__ in, int channel) {
    const unsigned inside = channel < shape_.channels ? inside_ : 0;
    const ptrdiff_t plane = ptrdiff_t{image_} * shape_.channels + channel;
    const float* corner = in + (plane * shape_.rows + row_ - 1) * shape_.cols + col_ - 1;
#pragma unroll
    for (int i = 0; i < points; ++i) {
      const float* row = corner + ptrdiff_t{i / 4} * shape_.cols;
      pixels[i / 4][i % 4] = (inside & 1U << i) != 0 ? row[i % 4] : 0;
    }
  }

  // Stores two neighbouring outputs in row 0 or 1 of the tile, unless they lie outside `out`.
  __device__ void store_pair(float2 pair, float* out, int filter, int y) const {
    const int row = row_ + y;
    if (filter >= shape_.filters || !is_pixel(row, col_)) return;
    float* to = out + ((image_ * shape_.filters + filter) * shape_.rows + row) * shape_.cols + col_;
    if (shape_.cols % 2 == 0) {
      *reinterpret_cast<float2*>(to) = pair;
    } else {
      to[0] = pair.x;
      if (col_ + 1 < shape_.cols) to[1] = pair.y;
    }
  }

 private:
  __device__ bool is_pixel(int row, int col) const {
    return image_ < shape_.images && row >= 0 && row < shape_.rows && col >= 0 && col < shape_.cols;
  }

  ConvShape shape_;
  int image_, row_, col_;  // of the first output
  unsigned inside_ = 0;    // a bit for each of the 16 pixels
};

// The whole block calls this. The copies are one group.
inline __device__ void start_copies(Weights& to, const Weights& from) {
#pragma unroll
  for (int first = 0; first < depth * points * block_filters; first += 4 * block_size) {
    const unsigned i = first + threadIdx.x * 4;
    start_copy<4>(reinterpret_cast<float*>(&to) + i, reinterpret_cast<const float*>(&from) + i);
  }
  end_copy_group();
}

inline int count_blocks(ConvShape shape) {
  const int tiles = shape.images * pieces(shape.rows, 2) * pieces(shape.cols, 2);
  return pieces(shape.filters, block_filters) * pieces(tiles, block_tiles);
}

}  // namespace winograd

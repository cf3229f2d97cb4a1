// Shares out a convolution among blocks, each of which takes two squares of 8 x 8 outputs for 64
// filters, and lays out the weights for them.
#pragma once

#include "conv2d.hpp"

namespace squares {

constexpr int taps = 9;
constexpr int depth = 8;  // channels in a step
constexpr int square_side = 8;
constexpr int block_squares = 2;
constexpr int block_filters = 64;

constexpr __host__ __device__ int pieces(int count, int size) { return (count + size - 1) / size; }

// What a block needs of the weights for one step, as it wants them in shared memory.
struct alignas(16) Weights {
  float values[depth][taps][block_filters];
};
constexpr int weight_floats = sizeof(Weights) / sizeof(float);

// packed[filter tile][step], padded with zeros. Each block then copies plain vectors.
static __global__ void pack_weights(const float* weights, Weights* packed, ConvShape shape) {
  const int steps = pieces(shape.channels, depth);
  const int filter = blockIdx.x / steps * block_filters + threadIdx.x;
  const int tap = threadIdx.y;
  for (int c = 0; c < depth; ++c) {
    const int channel = blockIdx.x % steps * depth + c;
    const bool inside = filter < shape.filters && channel < shape.channels;
    packed[blockIdx.x].values[c][tap][threadIdx.x] =
        inside ? __ldg(&weights[(filter * shape.channels + channel) * taps + tap]) : 0;
  }
}

// Launches that kernel, and gives its output, which is scratch memory.
inline const Weights* pack(const float* weights, ConvShape shape, Gpu& gpu) {
  const int parts = pieces(shape.filters, block_filters) * pieces(shape.channels, depth);
  Weights* packed = gpu.scratch<Weights>(parts);
  pack_weights<<<parts, dim3(block_filters, taps), 0, gpu.stream>>>(weights, packed, shape);
  return packed;
}

inline int count_blocks(ConvShape shape) {
  const int count =
      shape.images * pieces(shape.rows, square_side) * pieces(shape.cols, square_side);
  return pieces(shape.filters, block_filters) * pieces(count, block_squares);
}

// The squares of all images are numbered in one sequence, so a block's need not be neighbours. The
// last block may have one that is past the last image.
struct Square {
  int image;
  int first_row;
  int first_col;

  __device__ Square(const ConvShape& shape, int of_block) {
    const int number = blockIdx.x / pieces(shape.filters, block_filters) * block_squares + of_block;
    const int down = pieces(shape.rows, square_side);
    const int across = pieces(shape.cols, square_side);
    image = number / across / down;
    first_row = number / across % down * square_side;
    first_col = number % across * square_side;
  }
};

// Which 64 filters are this block's.
inline __device__ int filter_tile(const ConvShape& shape) {
  return blockIdx.x % pieces(shape.filters, block_filters);
}

}  // namespace squares

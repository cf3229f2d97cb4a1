#include "conv2d.hpp"

constexpr int taps = 9;
constexpr int side = 16;  // a block is side x side threads
constexpr int block_size = side * side;
constexpr int patch = 4;            // a thread computes patch filters at patch pixels,
constexpr int tile = patch * side;  // and a block tile filters at tile pixels,
constexpr int depth = 16;           // taking this many terms of each sum at a step

// A column of the unfolded matrix: the window round one pixel, in all channels. The pixels of all
// images are numbered in one sequence, and a term is a channel and a tap.
struct Window {
  ConvShape shape;
  int image;
  int row;
  int col;

  __device__ Window(ConvShape shape, int pixel)
      : shape(shape),
        image(pixel / shape.cols / shape.rows),
        row(pixel / shape.cols % shape.rows),
        col(pixel % shape.cols) {}

  __device__ float gather(const float* in, int term) const {
    const int channel = term / taps;
    const int y = row + term % taps / 3 - 1;
    const int x = col + term % 3 - 1;
    if (image >= shape.images || channel >= shape.channels) return 0;
    if (y < 0 || y >= shape.rows || x < 0 || x >= shape.cols) return 0;
    return in[((image * shape.channels + channel) * shape.rows + y) * shape.cols + x];
  }
};

__global__ void __launch_bounds__(block_size)
    conv2d_kernel(const float* __restrict__ in, const float* __restrict__ weights, float* out,
                  ConvShape shape) {
  __shared__ float weight_tile[tile][depth];
  __shared__ float pixel_tile[depth][tile];
  const int terms = shape.channels * taps;
  const int filter_tiles = (shape.filters + tile - 1) / tile;
  const int first_filter = blockIdx.x % filter_tiles * tile;
  const int first_pixel = blockIdx.x / filter_tiles * tile;
  const int y = threadIdx.x / side;
  const int x = threadIdx.x % side;

  // A thread loads for the same pixel at every step, so it divides by the image's sides only once.
  const int loaded_pixel = threadIdx.x % tile;
  const Window window(shape, first_pixel + loaded_pixel);

  float sums[patch][patch] = {};
  for (int first_term = 0; first_term < terms; first_term += depth) {
    static_assert(depth == side);
    for (int i = 0; i < patch; ++i) {
      const int filter = first_filter + y + i * side;
      const bool inside = filter < shape.filters && first_term + x < terms;
      weight_tile[y + i * side][x] = inside ? weights[filter * terms + first_term + x] : 0;
    }
    for (int first_p = 0; first_p < depth; first_p += block_size / tile) {
      const int p = first_p + threadIdx.x / tile;
      pixel_tile[p][loaded_pixel] = window.gather(in, first_term + p);
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < depth; ++p) {
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) {
          sums[i][j] += weight_tile[y + i * side][p] * pixel_tile[p][x + j * side];
        }
      }
    }
    __syncthreads();  // the next step overwrites the tiles
  }

  // The product is [filter][image][pixel], but `out` has the image first.
  const int plane = shape.rows * shape.cols;
  for (int j = 0; j < patch; ++j) {
    const int pixel = first_pixel + x + j * side;
    const int image = pixel / plane;
    for (int i = 0; i < patch; ++i) {
      const int filter = first_filter + y + i * side;
      if (image >= shape.images || filter >= shape.filters) continue;
      out[(image * shape.filters + filter) * plane + pixel % plane] = sums[i][j];
    }
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  const int pixels = shape.images * shape.rows * shape.cols;
  const int tiles = ((shape.filters + tile - 1) / tile) * ((pixels + tile - 1) / tile);
  conv2d_kernel<<<tiles, block_size, 0, gpu.stream>>>(in, weights, out, shape);
}

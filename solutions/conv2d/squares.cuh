// The same matrix product, with the windows left folded. A block holds squares of 8 x 8 pixels in
// shared memory, each with its halo. A thread owns one row of a square for several filters, and
// slides the window along that row in registers.
#pragma once

#include <warpcamp/error.hpp>

#include "../sgemm/patch.cuh"
#include "steps/conv_squares.cuh"

using namespace squares;

constexpr int warps = 4;
constexpr int block_size = warps * warp_size;

static_assert(square_side == lanes_across, "a column of lanes takes a row of a square");
constexpr int halo_side = square_side + 2;
constexpr int halo_pitch = 12;  // aligns each row for vectors, and puts 8 rows in different banks
static_assert(halo_side * halo_pitch <= block_size, "a thread loads one pixel of each halo");

constexpr int thread_filters = 8;
constexpr int warp_filters = lanes_down * thread_filters;
constexpr int warps_per_square = block_filters / warp_filters;
static_assert(warps == block_squares * warps_per_square);

struct Stage {
  Weights weights;
  float halos[depth][block_squares][block_size];
};

// Where this thread's pixel of a square's halo is in channel 0, or -1 if it is no pixel.
inline __device__ int halo_source(const ConvShape& shape, const Square& square) {
  const int y = threadIdx.x / halo_pitch;
  const int x = threadIdx.x % halo_pitch;
  const int row = square.first_row + y - 1;
  const int col = square.first_col + x - 1;
  if (y >= halo_side || x >= halo_side || square.image >= shape.images) return -1;
  if (row < 0 || row >= shape.rows || col < 0 || col >= shape.cols) return -1;
  return (square.image * shape.channels * shape.rows + row) * shape.cols + col;
}

// Stores four values from row[col] on, as far as the row goes. Rows that are a multiple of four
// long all start on a 16-byte boundary.
inline __device__ void store_run(const float* run, float* row, int col, int cols) {
  if (cols % quad == 0 && col < cols) {
    *reinterpret_cast<float4*>(row + col) = {run[0], run[1], run[2], run[3]};
    return;
  }
#pragma unroll
  for (int i = 0; i < quad; ++i) {
    if (col + i < cols) row[col + i] = run[i];
  }
}

// One thread's sums: a row of a square, for thread_filters filters.
class Strip {
 public:
  __device__ Strip()
      : square_(threadIdx.x / warp_size / warps_per_square),
        filter_(threadIdx.x / warp_size % warps_per_square * warp_filters + lane_row() * quad) {}

  __device__ void add(const Stage& stage) {
#pragma unroll 1  // a channel is already hundreds of instructions
    for (int c = 0; c < depth; ++c) {
#pragma unroll
      for (int i = 0; i < 3; ++i) {
        float pixels[halo_pitch];
        read_runs(pixels, &stage.halos[c][square_][(lane_col() + i) * halo_pitch], 1);
#pragma unroll
        for (int j = 0; j < 3; ++j) {
          Sums::Factors factors;
          read_runs(factors.a, &stage.weights.values[c][3 * i + j][filter_], lanes_down);
#pragma unroll
          for (int x = 0; x < square_side; ++x) factors.b[x] = pixels[x + j];
          patch_.add(factors);
        }
      }
    }
  }

  __device__ void store(float* out, const ConvShape& shape) const {
    const Square square(shape, square_);
    const int row = square.first_row + lane_col();
    if (square.image >= shape.images || row >= shape.rows) return;
#pragma unroll
    for (int f = 0; f < thread_filters; ++f) {
      const int filter = filter_tile(shape) * block_filters + filter_ + spread(f, lanes_down);
      if (filter >= shape.filters) continue;
      float* out_row =
          out + ((square.image * shape.filters + filter) * shape.rows + row) * shape.cols;
#pragma unroll
      for (int x = 0; x < square_side; x += quad) {
        store_run(&patch_.sums[f][x], out_row, square.first_col + x, shape.cols);
      }
    }
  }

 private:
  using Sums = Patch<thread_filters, square_side>;

  int square_;
  int filter_;
  Sums patch_;
};

using Kernel = void(const float* in, const Weights* packed, float* out, ConvShape shape);

inline void launch(Kernel* kernel, int shared_bytes, const float* in, const float* weights,
                   float* out, ConvShape shape, Gpu& gpu) {
  const Weights* packed = pack(weights, shape, gpu);
  warpcamp::check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  kernel<<<count_blocks(shape), block_size, shared_bytes, gpu.stream>>>(in, packed, out, shape);
}

// The kernels of rung 3, which the later rungs use too.
#pragma once

#include "../sgemm/async_copy.cuh"
#include "../sgemm/patch.cuh"
#include "conv2d.hpp"

constexpr int points = 16;
constexpr int warps = 8;
constexpr int block_size = warps * warp_size;
constexpr int warp_points = points / warps;
constexpr int patch = 8;
constexpr int block_tiles = lanes_down * patch;  // each lane transforms one of them,
constexpr int depth = warps;                     // each warp in one channel of a step
constexpr int block_filters = lanes_across * patch;
using Sums = Patch<patch, patch>;

constexpr __host__ __device__ int pieces(int count, int size) { return (count + size - 1) / size; }

// The transforms along one axis. Each is applied to the rows, and then to the columns.
inline __device__ float spread_weights(float g0, float g1, float g2, int point) {
  const float result[] = {g0, (g0 + g1 + g2) / 2, (g0 - g1 + g2) / 2, g2};
  return result[point];
}

inline __device__ float mix_pixels(const float (&d)[4], int point) {
  const float result[] = {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
  return result[point];
}

inline __device__ float2 fold_sums(float m0, float m1, float m2, float m3) {
  return {m0 + m1 + m2, m1 - m2 - m3};
}

struct alignas(16) Weights {
  float values[depth][points][block_filters];
};

struct Stage {
  Weights weights;
  float pixels[depth][points][block_tiles];
};

union Shared {
  Stage stages[2];
  // At the end, half the filters at a time. The padding keeps a warp's stores in different banks.
  float sums[points][quad][lanes_across][block_tiles + lanes_down];
};

// packed[filter tile][step], transformed, and padded with zeros.
static __global__ void pack_weights(const float* __restrict__ weights, Weights* packed,
                                    ConvShape shape) {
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
    const auto row = [&](int i) {
      return spread_weights(g[3 * i], g[3 * i + 1], g[3 * i + 2], point % 4);
    };
    packed[blockIdx.x].values[threadIdx.y][point][threadIdx.x] =
        spread_weights(row(0), row(1), row(2), point / 4);
  }
}

// The tiles of all images are numbered in one sequence. (row, col) is a tile's first output.
class Tile {
 public:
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

  __device__ void load(const float* __restrict__ in, int channel) {
    const unsigned inside = channel < shape_.channels ? inside_ : 0;
    const ptrdiff_t plane = ptrdiff_t{image_} * shape_.channels + channel;
    const float* corner = in + (plane * shape_.rows + row_ - 1) * shape_.cols + col_ - 1;
#pragma unroll
    for (int i = 0; i < points; ++i) {
      const float* row = corner + ptrdiff_t{i / 4} * shape_.cols;
      pixels_[i / 4][i % 4] = (inside & 1U << i) != 0 ? row[i % 4] : 0;
    }
  }

  __device__ void transform_into(float (&to)[points][block_tiles], int lane) const {
#pragma unroll
    for (int x = 0; x < 4; ++x) {
      float column[4];
#pragma unroll
      for (int y = 0; y < 4; ++y) column[y] = mix_pixels(pixels_[y], x);
#pragma unroll
      for (int y = 0; y < 4; ++y) to[4 * y + x][lane] = mix_pixels(column, y);
    }
  }

  __device__ void store(const float (&m)[points], float* out, int filter) const {
    float2 rows[4];
#pragma unroll
    for (int y = 0; y < 4; ++y)
      rows[y] = fold_sums(m[4 * y], m[4 * y + 1], m[4 * y + 2], m[4 * y + 3]);
    const float2 left = fold_sums(rows[0].x, rows[1].x, rows[2].x, rows[3].x);
    const float2 right = fold_sums(rows[0].y, rows[1].y, rows[2].y, rows[3].y);
    store_pair({left.x, right.x}, out, filter, row_);
    store_pair({left.y, right.y}, out, filter, row_ + 1);
  }

 private:
  __device__ bool is_pixel(int row, int col) const {
    return image_ < shape_.images && row >= 0 && row < shape_.rows && col >= 0 && col < shape_.cols;
  }

  __device__ void store_pair(float2 pair, float* out, int filter, int row) const {
    if (filter >= shape_.filters || !is_pixel(row, col_)) return;
    float* to = out + ((image_ * shape_.filters + filter) * shape_.rows + row) * shape_.cols + col_;
    if (shape_.cols % 2 == 0) {
      *reinterpret_cast<float2*>(to) = pair;
    } else {
      to[0] = pair.x;
      if (col_ + 1 < shape_.cols) to[1] = pair.y;
    }
  }

  ConvShape shape_;
  int image_, row_, col_;
  unsigned inside_ = 0;  // a bit for each of the 16 pixels
  float pixels_[4][4];
};

inline __device__ void start_copies(Weights& to, const Weights& from) {
#pragma unroll
  for (int first = 0; first < depth * points * block_filters; first += quad * block_size) {
    const unsigned i = first + threadIdx.x * quad;
    start_copy<quad>(reinterpret_cast<float*>(&to) + i, reinterpret_cast<const float*>(&from) + i);
  }
  end_copy_group();
}

// A thread has summed two points of many tiles, and the way back needs all 16 of one. So the sums
// change hands in shared memory.
inline __device__ void store_outputs(const Sums (&patches)[warp_points], Shared& shared,
                                     const Tile& tile, float* out, int first_filter) {
  const int warp = threadIdx.x / warp_size;
  // A thread's sums are stored apart from each other. As vectors they would have to lie in
  // consecutive registers, which puts each in the same register bank as its factor.
  const int lane = threadIdx.x % warp_size;
  const int slot = lane / 16 * 16 + lane % quad * lanes_down + lane / quad % lanes_down;
#pragma unroll
  for (int run = 0; run < patch; run += quad) {
    __syncthreads();
#pragma unroll
    for (int p = 0; p < warp_points; ++p) {
#pragma unroll
      for (int j = 0; j < quad; ++j) {
        float* to = &shared.sums[warp * warp_points + p][j][lane_col()][lane_row()];
#pragma unroll
        for (int i = 0; i < patch; ++i) to[i * lanes_down] = patches[p].sums[i][run + j];
      }
    }
    __syncthreads();
    static_assert(warps == lanes_across, "a warp takes over the filters of one column of lanes");
#pragma unroll
    for (int j = 0; j < quad; ++j) {
      float m[points];
#pragma unroll
      for (int p = 0; p < points; ++p) m[p] = shared.sums[p][j][warp][slot];
      tile.store(m, out, first_filter + warp * quad + spread(run + j, lanes_across));
    }
  }
}

static __global__ void __launch_bounds__(block_size, 1)
    conv2d_kernel(const float* __restrict__ in, const Weights* packed, float* out,
                  ConvShape shape) {
  extern __shared__ Shared shared[];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int all_steps = pieces(shape.channels, depth);
  const int first_step = blockIdx.y * all_steps / gridDim.y;
  const int steps = (blockIdx.y + 1) * all_steps / gridDim.y - first_step;
  const int first_channel = first_step * depth + warp;
  const int filter_tiles = pieces(shape.filters, block_filters);
  const int filter_tile = blockIdx.x % filter_tiles;
  packed += filter_tile * all_steps + first_step;
  out += size_t{blockIdx.y} * shape.images * shape.filters * shape.rows * shape.cols;

  start_copies(shared->stages[0].weights, packed[0]);
  Tile tile(shape, blockIdx.x / filter_tiles * block_tiles + lane);
  tile.load(in, first_channel);

  Sums patches[warp_points];
  for (int step = 0; step < steps; ++step) {
    Stage& stage = shared->stages[step % 2];
    tile.transform_into(stage.pixels[warp], lane);
    wait_for_groups_but<0>();
    __syncthreads();  // this step's stage is whole, and all have finished with the other
    if (step + 1 < steps) {
      tile.load(in, first_channel + (step + 1) * depth);
      start_copies(shared->stages[(step + 1) % 2].weights, packed[step + 1]);
    }
#pragma unroll
    for (int c = 0; c < depth; ++c) {
#pragma unroll
      for (int p = 0; p < warp_points; ++p) {
        const int point = warp * warp_points + p;
        patches[p].add(Sums::read(&stage.pixels[c][point][lane_row() * quad],
                                  &stage.weights.values[c][point][lane_col() * quad]));
      }
    }
  }
  store_outputs(patches, *shared, tile, out, filter_tile * block_filters);
}

inline int count_blocks(ConvShape shape) {
  const int tiles = shape.images * pieces(shape.rows, 2) * pieces(shape.cols, 2);
  return pieces(shape.filters, block_filters) * pieces(tiles, block_tiles);
}

// Each of `parts` sums over its own share of the channels, into an output of its own. Those follow
// one another in `out`. There are no more parts than steps.
inline void convolve_by_winograd(const float* in, const float* weights, float* out, ConvShape shape,
                                 int parts, Gpu& gpu) {
  const int packs = pieces(shape.filters, block_filters) * pieces(shape.channels, depth);
  Weights* packed = gpu.scratch<Weights>(packs);
  pack_weights<<<packs, dim3(block_filters, depth), 0, gpu.stream>>>(weights, packed, shape);
  cudaFuncSetAttribute(conv2d_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  conv2d_kernel<<<dim3(count_blocks(shape), parts), block_size, sizeof(Shared), gpu.stream>>>(
      in, packed, out, shape);
}

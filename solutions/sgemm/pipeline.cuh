// A matrix product that never stops to load. Shared memory holds a ring of stages, each a step
// along k: the block multiplies from one while asynchronous copies fill the others. In the same
// way, a thread reads the next factors into registers before it multiplies the present ones.
#pragma once

#include "async_copy.cuh"
#include "patch.cuh"

constexpr __host__ __device__ int tiles_in(int size, int tile) { return (size - 1) / tile + 1; }

// The defaults give tiles of 128 x 128.
struct Tiling {
  int patch_rows = 8;
  int patch_cols = 8;
  int warps_down = 4;
  int warps_across = 2;
  int depth = 16;
  int stages = 3;
  int blocks_per_sm = 2;
};

struct Product {
  const float* a;  // m x k
  const float* b;  // k x n
  float* c;        // m x n
  int m;
  int n;
  int k;
};

template <Tiling tiling>
struct alignas(16) Stage {
  static constexpr int threads = tiling.warps_down * tiling.warps_across * warp_size;
  static constexpr int rows = tiling.warps_down * lanes_down * tiling.patch_rows;
  static constexpr int cols = tiling.warps_across * lanes_across * tiling.patch_cols;
  static constexpr int depth = tiling.depth;

  // Transposed. A warp stores 8 values of k for each of 4 rows, which the padding sends to 32
  // banks.
  float a[depth][rows + quad];
  float b[depth][cols];
};

// Some of the steps along k, for one tile of c. Tiles are numbered row by row.
struct Job {
  int tile;
  int first_step;
  int steps;
};

// Walks along k, and starts this thread's copies for one stage after another. Whatever lies outside
// the matrices arrives as zeros, so edges and the steps past the end need no code of their own.
// a is copied a float at a time, as it has to be transposed, and b `width` floats at a time.
template <class Stage, int width>
class Feeder {
 public:
  __device__ Feeder(const Product& product, int first_row, int first_col, int first_k, int count)
      : a_y_(threadIdx.x / sector),
        a_p_(threadIdx.x % sector),
        b_p_(threadIdx.x / b_threads_across),
        b_x_(threadIdx.x % b_threads_across * width),
        n_(product.n),
        k_(product.k),
        rows_left_(product.m - first_row - a_y_),
        cols_left_(n_ - first_col - b_x_),
        k_left_(count),
        a_(product.a + (first_row + a_y_) * k_ + first_k + a_p_),
        b_(product.b + (first_k + b_p_) * n_ + first_col + b_x_) {}

  __device__ void fill(Stage& stage) {
#pragma unroll
    for (int y = 0; y < Stage::rows; y += Stage::threads / sector) {
#pragma unroll
      for (int p = 0; p < Stage::depth; p += sector) {
        start_copy<1>(&stage.a[a_p_ + p][a_y_ + y], a_ + y * k_ + p,
                      y < rows_left_ && a_p_ + p < k_left_);
      }
    }
#pragma unroll
    for (int p = 0; p < Stage::depth; p += Stage::threads / b_threads_across) {
#pragma unroll
      for (int x = 0; x < Stage::cols; x += b_threads_across * width) {
        start_copy<width>(&stage.b[b_p_ + p][b_x_ + x], b_ + p * n_ + x,
                          x < cols_left_ && b_p_ + p < k_left_);
      }
    }
    end_copy_group();
    a_ += Stage::depth;
    b_ += Stage::depth * n_;
    k_left_ -= Stage::depth;
  }

 private:
  static constexpr int sector =
      8;  // floats in 32 bytes, the least that is worth copying from a row
  static constexpr int b_threads_across =
      Stage::cols < quad * warp_size ? Stage::cols / quad : warp_size;

  int a_y_, a_p_, b_p_, b_x_;  // this thread's first place in each tile
  ptrdiff_t n_, k_;            // wide, as addresses are also formed for what is outside
  int rows_left_, cols_left_, k_left_;
  const float* a_;
  const float* b_;
};

// One thread's sums for a job, and their place in the tile.
template <Tiling tiling>
class TileSums {
 public:
  using Tiles = Stage<tiling>;

  // The whole block calls this. It has `tiling.stages` stages of dynamic shared memory.
  template <int width>
  __device__ void multiply(const Product& product, Job job) {
    extern __shared__ float4 shared_memory[];
    auto* ring = reinterpret_cast<Tiles*>(shared_memory);
    const int tiles_across = tiles_in(product.n, Tiles::cols);
    first_row_ = job.tile / tiles_across * Tiles::rows;
    first_col_ = job.tile % tiles_across * Tiles::cols;
    const int first_k = job.first_step * Tiles::depth;
    Feeder<Tiles, width> feeder(product, first_row_, first_col_, first_k,
                                min(job.steps * Tiles::depth, product.k - first_k));
#pragma unroll
    for (int stage = 0; stage < tiling.stages - 1; ++stage) feeder.fill(ring[stage]);
    wait_for_groups_but<tiling.stages - 2>();
    __syncthreads();

    int current = 0;
    int spent = tiling.stages - 1;
    const auto read = [&](int p) {
      return Sums::read(&ring[current].a[p][y_], &ring[current].b[p][x_]);
    };
    auto next = read(0);
    for (int step = 0; step < job.steps; ++step) {
      feeder.fill(ring[spent]);
#pragma unroll
      for (int p = 1; p <= Tiles::depth; ++p) {
        // One barrier says both that the next stage is whole and that all have read this one. It
        // comes before the last multiply-adds, which then hide the first read of the next stage.
        if (p == Tiles::depth) {
          wait_for_groups_but<tiling.stages - 2>();
          __syncthreads();
          spent = current;
          current = current + 1 == tiling.stages ? 0 : current + 1;
        }
        const auto factors = next;
        next = read(p % Tiles::depth);
        sums_.add(factors);
      }
    }
    wait_for_groups_but<0>();  // no copy may outlive the block's shared memory
  }

  // To the tile's place in a matrix of c's shape.
  __device__ void store(const Product& product, float* c) const {
    sums_.store(c, product.m, product.n, first_row_ + y_, first_col_ + x_);
  }

  // To a matrix that is just this tile.
  __device__ void store_alone(float* tile) const {
    sums_.store(tile, Tiles::rows, Tiles::cols, y_, x_);
  }

 private:
  using Sums = Patch<tiling.patch_rows, tiling.patch_cols>;

  int warp_ = threadIdx.x / warp_size;
  int y_ = warp_ / tiling.warps_across * lanes_down * tiling.patch_rows + lane_row() * quad;
  int x_ = warp_ % tiling.warps_across * lanes_across * tiling.patch_cols + lane_col() * quad;
  int first_row_ = 0;
  int first_col_ = 0;
  Sums sums_;
};

template <Tiling tiling>
int count_tiles(const Product& product) {
  return tiles_in(product.m, Stage<tiling>::rows) * tiles_in(product.n, Stage<tiling>::cols);
}

// Every row of b starts on a 16-byte boundary only if its length is a multiple of four, so a kernel
// comes in two widths. b must be aligned so, and no matrix may have more than 2^30 elements.
template <Tiling tiling>
void launch_pipelined(auto wide, auto narrow, dim3 blocks, cudaStream_t stream,
                      const Product& product, auto... more) {
  const auto kernel = product.n % quad == 0 ? wide : narrow;
  constexpr int shared_bytes = tiling.stages * sizeof(Stage<tiling>);  // past 48 KB, it has to ask
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  kernel<<<blocks, Stage<tiling>::threads, shared_bytes, stream>>>(product, more...);
}

template <Tiling tiling, int width>
__global__ void __launch_bounds__(Stage<tiling>::threads, tiling.blocks_per_sm)
    pipelined_kernel(Product product) {
  TileSums<tiling> sums;
  sums.template multiply<width>(
      product, {static_cast<int>(blockIdx.x), 0, tiles_in(product.k, tiling.depth)});
  sums.store(product, product.c);
}

template <Tiling tiling>
void multiply_pipelined(const Product& product, cudaStream_t stream) {
  launch_pipelined<tiling>(pipelined_kernel<tiling, quad>, pipelined_kernel<tiling, 1>,
                           count_tiles<tiling>(product), stream, product);
}

// Keep mma issuing, without Hopper's instructions. A warp reads the next fragments while it
// multiplies these, also across the barrier, and deals its copies out among the products. In a
// burst they would queue ahead of the reads, which take the same path.
// needs: sm_80
#include <warpcamp/steps/chunk_copies.cuh>
#include "load_fragments.cuh"
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

constexpr int tile = 128;
constexpr int warp_tile = 64;
constexpr int fragments = warp_tile / 16;
constexpr int block_size = 4 * warp_size;
constexpr int stages = 3;
constexpr int band = 16;  // rows of tiles that go across c together, and so share b in L2

struct Stage {
  Panel<tile> a;
  Panel<tile> b;
};

// Walks along k, and starts this thread's copies for each stage one at a time. Whatever lies
// outside the matrices is not read, and arrives as zeros. a and b have the same pitch.
class Feeder {
 public:
  static constexpr int rows_per_pass = block_size / (panel_cols / chunk_cols);
  static constexpr int passes = tile / rows_per_pass;
  static constexpr int copies = 2 * passes;

  __device__ Feeder(Matrix<const __half> a, Matrix<const __half> b, int first_row, int first_col)
      : from_{a.at(first_row + row_, col_), b.at(first_col + row_, col_)},
        rows_left_{a.rows - first_row - row_, b.rows - first_col - row_},
        cols_left_(a.cols - col_),
        pass_stride_(size_t{rows_per_pass} * a.pitch) {}

  __device__ void copy(Stage& stage, int number) const {
    const int side = number / passes;
    const int pass = number % passes;
    const int bytes = 2 * min(max(cols_left_, 0), chunk_cols);
    copy_chunk_async(
        chunk_at(side == 0 ? stage.a : stage.b, row_, col_) + pass * rows_per_pass * panel_cols,
        from_[side] + pass * pass_stride_, pass * rows_per_pass < rows_left_[side] ? bytes : 0);
  }

  __device__ void end_stage() {
    commit_copies();
    for (const __half*& from : from_) from += panel_cols;
    cols_left_ -= panel_cols;
  }

 private:
  int row_ = threadIdx.x / (panel_cols / chunk_cols);
  int col_ = threadIdx.x % (panel_cols / chunk_cols) * chunk_cols;
  const __half* from_[2];
  int rows_left_[2];
  int cols_left_;
  size_t pass_stride_;
};

struct Factors {
  Fragment a[fragments];
  Fragment b[fragments];
};

__global__ void __launch_bounds__(block_size, 2)
    multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  extern __shared__ Stage ring[];
  const int band_tiles = band * tiles_in(c.cols, tile);
  const int top = blockIdx.x / band_tiles * band;
  const int height = min(band, tiles_in(c.rows, tile) - top);
  const int first_row = (top + blockIdx.x % band_tiles % height) * tile;
  const int first_col = blockIdx.x % band_tiles / height * tile;
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;

  Feeder feeder(a, b, first_row, first_col);
  const auto read = [&](Stage& stage, int depth) {
    Factors factors;
#pragma unroll
    for (int i = 0; i < fragments; ++i) {
      factors.a[i] = load_fragment(stage.a, warp_row + 16 * i, depth);
      factors.b[i] = load_right_fragment(stage.b, warp_col + 16 * i, depth);
    }
    return factors;
  };
#pragma unroll
  for (int stage = 0; stage < stages - 1; ++stage) {
#pragma unroll
    for (int i = 0; i < Feeder::copies; ++i) feeder.copy(ring[stage], i);
    feeder.end_stage();
  }
  wait_for_copies<stages - 2>();
  __syncthreads();

  int current = 0;
  int spent = stages - 1;
  Sums<warp_tile> sums[fragments] = {};
  Factors next = read(ring[current], 0);
  const int steps = tiles_in(a.cols, panel_cols);
  for (int step = 0; step < steps; ++step) {
    constexpr int slices = panel_cols / 16;
    constexpr int products = fragments * fragments;  // in a slice
    constexpr int gap = (slices - 1) * products / Feeder::copies;
#pragma unroll
    for (int slice = 0; slice < slices; ++slice) {
      // The barrier comes before the last products, which then hide the next stage's first read.
      if (slice == slices - 1) {
        feeder.end_stage();
        wait_for_copies<stages - 2>();
        __syncthreads();
        spent = current;
        current = current + 1 == stages ? 0 : current + 1;
      }
      const Factors factors = next;
      next = read(ring[current], (slice + 1) % slices * 16);
#pragma unroll
      for (int i = 0; i < products; ++i) {
        multiply_add(sums[i / fragments], 16 * (i % fragments), factors.a[i / fragments],
                     factors.b[i % fragments]);
        const int done = slice * products + i + 1;
        if (done % gap == 0 && done / gap <= Feeder::copies)
          feeder.copy(ring[spent], done / gap - 1);
      }
    }
  }
  wait_for_copies<0>();  // no copy may outlive the block's shared memory

#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    store_sums(sums[i], c, first_row + warp_row + 16 * i, first_col + warp_col);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  constexpr int shared_bytes = stages * sizeof(Stage);
  cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  const int tiles = tiles_in(c.rows, tile) * tiles_in(c.cols, tile);
  multiply_kernel<<<tiles, block_size, shared_bytes, gpu.stream>>>(a, b, c);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

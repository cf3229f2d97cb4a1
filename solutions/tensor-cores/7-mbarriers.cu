// Let each stage say when it is full. The copies report to a barrier in shared memory, on which any
// thread can wait for them, whoever started them. TMA, in the next rung, reports in no other way.
// needs: sm_90a
#include <warpcamp/error.hpp>
#include <warpcamp/steps/barriers.cuh>
#include <warpcamp/steps/tile_bands.cuh>

#include "feeder.cuh"
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

struct Shared {
  Stage ring[stages];
  Barrier full[stages];
};

__global__ void __launch_bounds__(block_size, 2)
    multiply_kernel(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c) {
  auto& [ring, full] = shared_as<Shared>();
  const Corner corner =
      corner_in_bands<tile, tile>(blockIdx.x, tiles_in(c.rows, tile), tiles_in(c.cols, tile));
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;

  if (threadIdx.x == 0) {
    for (Barrier& barrier : full) barrier.init(block_size);
  }
  __syncthreads();

  Feeder feeder(a, b, corner.row, corner.col);
#pragma unroll
  for (int stage = 0; stage < stages - 1; ++stage) {
#pragma unroll
    for (int i = 0; i < Feeder::copies; ++i) feeder.copy(ring[stage], i);
    full[stage].arrive_after_copies();
    feeder.advance();
  }
  full[0].wait(0);

  int current = 0;
  int spent = stages - 1;
  Sums<warp_tile> sums[fragments] = {};
  Factors next = read_slice(ring[current], warp_row, warp_col, 0);
  const int steps = tiles_in(a.cols, panel_cols);
  for (int step = 0; step < steps; ++step) {
    constexpr int gap = (slices - 1) * products / Feeder::copies;
#pragma unroll
    for (int slice = 0; slice < slices; ++slice) {
      // The barrier comes before the last products, which then hide the next stage's first read.
      if (slice == slices - 1) {
        full[spent].arrive_after_copies();
        feeder.advance();
        full[(step + 1) % stages].wait((step + 1) / stages);
        __syncthreads();  // All have read this step's stage, so it can be filled again.
        spent = current;
        current = current + 1 == stages ? 0 : current + 1;
      }
      const Factors factors = next;
      next = read_slice(ring[current], warp_row, warp_col, (slice + 1) % slices);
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
  // No copy may outlive the block's shared memory.
  full[(steps + stages - 2) % stages].wait((steps + stages - 2) / stages);

#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    store_sums(sums[i], c, corner.row + warp_row + 16 * i, corner.col + warp_col);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  constexpr int shared_bytes = sizeof(Shared);
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       shared_bytes));
  const int tiles = tiles_in(c.rows, tile) * tiles_in(c.cols, tile);
  multiply_kernel<<<tiles, block_size, shared_bytes, gpu.stream>>>(a, b, c);
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

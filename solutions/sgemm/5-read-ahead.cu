// Read the next factors into registers before multiplying the present ones, across the barrier too,
// so that a warp has work in hand while shared memory answers.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "pipeline.cuh"
#include "sgemm.hpp"
#include "square_tile.cuh"

constexpr int stages = 3;

template <int width>
__global__ void __launch_bounds__(Stage::threads, 2) sgemm_kernel(Product product) {
  const Place place(product, blockIdx.x);
  Feeder<Stage, width> feeder(product, place.first_row, place.first_col, 0, product.k);
  Sums sums;
  run_pipeline<stages>(sums, feeder, tiles_in(product.k, Stage::depth), place.y, place.x);
  sums.store(product.c, product.m, product.n, place.first_row + place.y, place.first_col + place.x);
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const Product product{a, b, c, m, n, k};
  // Every row of b starts on a 16-byte boundary only if its length is a multiple of four.
  const auto kernel = n % quad == 0 ? sgemm_kernel<quad> : sgemm_kernel<1>;
  constexpr int shared_bytes = stages * sizeof(Stage);  // past 48 KB, a kernel has to ask
  warpcamp::check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  kernel<<<count_tiles(product), Stage::threads, shared_bytes, gpu.stream>>>(product);
}

// Load the tiles with asynchronous copies, which pass through no register, and take b 16 bytes at a
// time where it is aligned. The block still waits for them at once, so the gain is small.
// needs: sm_80
#include "sgemm.hpp"
#include "square_tile.cuh"

template <int width>
__global__ void __launch_bounds__(Stage::threads, 2) sgemm_kernel(Product product) {
  __shared__ Stage stage;
  const Place place(product, blockIdx.x);
  Feeder<Stage, width> feeder(product, place.first_row, place.first_col, 0, product.k);

  Sums sums;
  for (int step = 0; step < tiles_in(product.k, Stage::depth); ++step) {
    feeder.fill(stage);
    wait_for_groups_but<0>();  // this thread's copies have landed,
    __syncthreads();           // and so have the others'
#pragma unroll
    for (int p = 0; p < Stage::depth; ++p) {
      sums.add(Sums::read(&stage.a[p][place.y], &stage.b[p][place.x]));
    }
    __syncthreads();  // the next step overwrites the stage
  }
  sums.store(product.c, product.m, product.n, place.first_row + place.y, place.first_col + place.x);
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const Product product{a, b, c, m, n, k};
  // Every row of b starts on a 16-byte boundary only if its length is a multiple of four.
  const auto kernel = n % quad == 0 ? sgemm_kernel<quad> : sgemm_kernel<1>;
  kernel<<<count_tiles(product), Stage::threads, 0, gpu.stream>>>(product);
}

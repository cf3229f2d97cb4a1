// Load the next steps' tiles while multiplying this one's. Shared memory holds a ring of stages,
// each a step along k: the block multiplies from one while the copies fill the others.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "sgemm.hpp"
#include "square_tile.cuh"

constexpr int stages = 3;

template <int width>
__global__ void __launch_bounds__(Stage::threads, 2) sgemm_kernel(Product product) {
  extern __shared__ Stage ring[];
  const Place place(product, blockIdx.x);
  Feeder<Stage, width> feeder(product, place.first_row, place.first_col, 0, product.k);
  // Steps past the end are filled too, with zeros, so that the count of groups is always the same.
#pragma unroll
  for (int stage = 0; stage < stages - 1; ++stage) feeder.fill(ring[stage]);

  Sums sums;
  int current = 0;
  int spent = stages - 1;
  for (int step = 0; step < tiles_in(product.k, Stage::depth); ++step) {
    wait_for_groups_but<stages - 2>();
    __syncthreads();  // the current stage is whole, and all have read the spent one
    feeder.fill(ring[spent]);
#pragma unroll
    for (int p = 0; p < Stage::depth; ++p) {
      sums.add(Sums::read(&ring[current].a[p][place.y], &ring[current].b[p][place.x]));
    }
    spent = current;
    current = current + 1 == stages ? 0 : current + 1;
  }
  wait_for_groups_but<0>();  // no copy may outlive the block's shared memory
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

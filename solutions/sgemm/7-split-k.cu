// Where there are too few tiles for the multiprocessors, give each tile several blocks. Each sums a
// part of k into a matrix of its own, and a second kernel adds those in a fixed order.
// needs: sm_80
#include "job.cuh"
#include "sgemm.hpp"

// blockIdx.y is the part. Its matrix is number blockIdx.y of those that start at `results`.
template <Tiling tiling, int width>
__global__ void __launch_bounds__(Stage<tiling>::threads, tiling.blocks_per_sm)
    sgemm_kernel(Product product, float* results, int part_steps) {
  const int first_step = blockIdx.y * part_steps;
  const int steps = min(part_steps, tiles_in(product.k, tiling.depth) - first_step);
  TileSums<tiling> sums;
  sums.template multiply<width>(product, {static_cast<int>(blockIdx.x), first_step, steps});
  sums.store(product, results + size_t{blockIdx.y} * product.m * product.n);
}

constexpr int adder_threads = 128;

__global__ void add_parts(const float* __restrict__ results, float* c, int size, int parts) {
  const int i = blockIdx.x * adder_threads + threadIdx.x;
  if (i >= size) return;
  float sum = 0;
#pragma unroll 8
  for (int part = 0; part < parts; ++part) sum += results[part * size + i];
  c[i] = sum;
}

struct Split {
  int parts;
  int part_steps;  // the last part may have fewer, but never none
  double cost;
};

// As many parts as give every multiprocessor a block, if that repays the second kernel.
template <class Choice>
Split plan_split(const Product& product, int sm_count) {
  const int tiles = count_tiles<Choice::tiling>(product);
  const int steps = tiles_in(product.k, Choice::tiling.depth);
  const Split whole{1, steps, Choice::step_cost * steps * tiles_in(tiles, sm_count)};
  if (2 * tiles > sm_count) return whole;
  const int part_steps = tiles_in(steps, sm_count / tiles);
  const Split split{
      tiles_in(steps, part_steps), part_steps,
      Choice::step_cost * part_steps + launch_cost + element_cost * Choice::tile_size};
  return split.cost < whole.cost ? split : whole;
}

template <Tiling tiling>
void multiply_in_parts(const Product& product, Split split, Gpu& gpu) {
  const int size = product.m * product.n;
  float* results =
      split.parts == 1 ? product.c : gpu.scratch<float>(size_t{1} * split.parts * size);
  const dim3 blocks(count_tiles<tiling>(product), split.parts);
  launch_pipelined<tiling>(sgemm_kernel<tiling, quad>, sgemm_kernel<tiling, 1>, blocks, gpu.stream,
                           product, results, split.part_steps);
  if (split.parts == 1) return;
  add_parts<<<tiles_in(size, adder_threads), adder_threads, 0, gpu.stream>>>(results, product.c,
                                                                             size, split.parts);
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const Product product{a, b, c, m, n, k};
  const auto plan = [&]<class Choice>(Choice) { return plan_split<Choice>(product, gpu.sm_count); };
  run_cheapest_tiling(
      product, [&](auto choice) { return plan(choice).cost; },
      [&]<class Choice>(Choice choice) {
        multiply_in_parts<Choice::tiling>(product, plan(choice), gpu);
      });
}

// Stream-K (Osama and others, 2023). Tiles that fill whole waves of blocks are done as ever. The
// steps of the rest are laid end to end and cut into equal shares, wherever the cuts fall:
//
//   tiles    |    0    |    1    |    2    |
//   shares   |  0   |  1   |   2   |   3   |
//   pieces   |  0   |1 | 2 |  3  |4|   5   |      piece = tile + share
//
// A second kernel adds up each tile's pieces.
#pragma once

#include <utility>

#include <warpcamp/lab/gpu.hpp>

#include "job.cuh"

struct Shares {
  int whole_tiles;  // which come first, and have a block each
  int cut_tiles;
  int tile_steps;
  int share_steps;  // at most tile_steps
  float* pieces = nullptr;

  int count() const { return cut_tiles == 0 ? 0 : tiles_in(cut_tiles * tile_steps, share_steps); }
};

template <Tiling tiling, int width>
__global__ void __launch_bounds__(Stage<tiling>::threads, tiling.blocks_per_sm)
    stream_kernel(Product product, Shares shares) {
  constexpr size_t tile_size = Stage<tiling>::rows * Stage<tiling>::cols;
  const int share = static_cast<int>(blockIdx.x) - shares.whole_tiles;
  Job job{static_cast<int>(blockIdx.x), 0, shares.tile_steps};
  int left = job.steps;
  if (share >= 0) {
    const int start = share * shares.share_steps;
    job = {shares.whole_tiles + start / shares.tile_steps, start % shares.tile_steps};
    left = min(shares.share_steps, shares.cut_tiles * shares.tile_steps - start);
  }
  for (; left > 0; left -= job.steps, ++job.tile, job.first_step = 0) {
    job.steps = min(left, shares.tile_steps - job.first_step);
    TileSums<tiling> sums;
    sums.template multiply<width>(product, job);
    if (share < 0) return sums.store(product, product.c);
    float* piece = shares.pieces + (job.tile - shares.whole_tiles + share) * tile_size;
    sums.patch.store(piece, Stage<tiling>::rows, Stage<tiling>::cols, sums.y, sums.x);
    __syncthreads();  // the next job fills the same stages
  }
}

constexpr int adder_threads = 128;

// A thread for each four elements, and a row of blocks for each cut tile.
template <class Tiles>
__global__ void add_pieces(Product product, Shares shares) {
  const int cut = blockIdx.y;
  const int place = (blockIdx.x * adder_threads + threadIdx.x) * quad;
  const int tile = shares.whole_tiles + cut;
  const int tiles_across = tiles_in(product.n, Tiles::cols);
  const int row = tile / tiles_across * Tiles::rows + place / Tiles::cols;
  const int col = tile % tiles_across * Tiles::cols + place % Tiles::cols;
  if (row >= product.m || col >= product.n) return;

  float sums[quad] = {};
  const int last_share = ((cut + 1) * shares.tile_steps - 1) / shares.share_steps;
#pragma unroll 8
  for (int share = cut * shares.tile_steps / shares.share_steps; share <= last_share; ++share) {
    float run[quad];
    read_runs(run, shares.pieces + (cut + share) * Tiles::rows * Tiles::cols + place, 0);
    for (int i = 0; i < quad; ++i) sums[i] += run[i];
  }
  store_run(&product.c[row * product.n + col], sums, product.n - col, product.n % quad == 0);
}

template <Tiling tiling>
void multiply_in_shares(const Product& product, Shares shares, Gpu& gpu) {
  constexpr int tile_size = Stage<tiling>::rows * Stage<tiling>::cols;
  if (shares.cut_tiles > 0)
    shares.pieces = gpu.scratch<float>((shares.cut_tiles + shares.count()) * size_t{tile_size});
  launch_pipelined<tiling>(stream_kernel<tiling, quad>, stream_kernel<tiling, 1>,
                           shares.whole_tiles + shares.count(), gpu.stream, product, shares);
  if (shares.cut_tiles == 0) return;
  const dim3 blocks(tile_size / quad / adder_threads, shares.cut_tiles);
  add_pieces<Stage<tiling>><<<blocks, adder_threads, 0, gpu.stream>>>(product, shares);
}

// Whether to cut the last round's tiles, and what the whole product would then cost.
template <class Choice>
std::pair<Shares, double> plan_shares(const Product& product, int sm_count) {
  const int tiles = count_tiles<Choice::tiling>(product);
  const int steps = tiles_in(product.k, Choice::tiling.depth);
  const double uncut_cost = Choice::step_cost * steps * tiles_in(tiles, sm_count);

  // Where whole tiles leave no other block on a multiprocessor, two shares cover each other's
  // waits.
  const int per_sm = tiles < sm_count ? std::min(Choice::tiling.blocks_per_sm, 2) : 1;
  const int whole_rounds = tiles / sm_count;
  const int cut = tiles % sm_count;
  const Shares shares{tiles - cut, cut, steps, tiles_in(cut * steps, per_sm * sm_count)};
  const double cost =
      Choice::step_cost * (1.0 * steps * whole_rounds + per_sm * shares.share_steps) + launch_cost +
      element_cost * per_sm * Choice::tile_size;
  if (cost < uncut_cost) return {shares, cost};
  return {{tiles, 0, steps}, uncut_cost};
}

inline void multiply_streaming(const Product& product, Gpu& gpu) {
  const auto plan = [&]<class Choice>(Choice) {
    return plan_shares<Choice>(product, gpu.sm_count);
  };
  run_cheapest_tiling(
      product, [&](auto choice) { return plan(choice).second; },
      [&]<class Choice>(Choice choice) {
        multiply_in_shares<Choice::tiling>(product, plan(choice).first, gpu);
      });
}

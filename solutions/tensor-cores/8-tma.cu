// Take the threads out of the fetching. One thread tells TMA which tiles to bring, and the hardware
// does the addresses, the bounds and the swizzle.
// needs: sm_90a
#include <warpcamp/error.hpp>
#include <warpcamp/steps/tile_bands.cuh>
#include <warpcamp/steps/tma.cuh>

#include "stage.cuh"
#include "steps/aligned_rows.cuh"
#include "store_sums.cuh"
#include "tensor-cores.hpp"

struct Shared {
  Stage ring[stages];
  Barrier full[stages];
};

struct Maps {
  CUtensorMap a, b;
};

__global__ void __launch_bounds__(block_size, 2)
    multiply_kernel(const __grid_constant__ Maps maps, Matrix<__half> c, int steps) {
  auto& shared = shared_as<Shared>();
  const Corner corner =
      corner_in_bands<tile, tile>(blockIdx.x, tiles_in(c.rows, tile), tiles_in(c.cols, tile));
  const int warp_row = threadIdx.x / warp_size / 2 * warp_tile;
  const int warp_col = threadIdx.x / warp_size % 2 * warp_tile;

  const auto fetch = [&](int step) {
    if (threadIdx.x != 0 || step >= steps) return;
    Stage& stage = shared.ring[step % stages];
    Barrier& full = shared.full[step % stages];
    full.arrive_expecting(sizeof(Stage));
    load_panel(stage.a, maps.a, {corner.row, step * panel_cols}, full);
    load_panel(stage.b, maps.b, {corner.col, step * panel_cols}, full);
  };
  const auto read = [&](int step, int slice) {
    if (slice == 0) shared.full[step % stages].wait(step / stages);
    return read_slice(shared.ring[step % stages], warp_row, warp_col, slice);
  };
  if (threadIdx.x == 0) {
    for (Barrier& full : shared.full) full.init(1);
    publish_to_tma();
  }
  __syncthreads();
  for (int step = 0; step < stages; ++step) fetch(step);

  Sums<warp_tile> sums[fragments] = {};
  Factors next = read(0, 0);
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int slice = 0; slice < slices; ++slice) {
      const Factors factors = next;
      if (slice + 1 < slices) {
        next = read(step, slice + 1);
      } else if (step + 1 < steps) {
        __syncthreads();  // All have read this step's stage, so it can be filled again.
        fetch(step + stages);
        next = read(step + 1, 0);
      }
#pragma unroll
      for (int i = 0; i < products; ++i) {
        multiply_add(sums[i / fragments], 16 * (i % fragments), factors.a[i / fragments],
                     factors.b[i % fragments]);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    store_sums(sums[i], c, corner.row + warp_row + 16 * i, corner.col + warp_col);
  }
}

void multiply(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Gpu& gpu) {
  const Maps maps{make_map(a, tile), make_map(b, tile)};
  constexpr int shared_bytes = sizeof(Shared);
  warpcamp::check(cudaFuncSetAttribute(multiply_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       shared_bytes));
  const int tiles = tiles_in(c.rows, tile) * tiles_in(c.cols, tile);
  multiply_kernel<<<tiles, block_size, shared_bytes, gpu.stream>>>(maps, c,
                                                                   tiles_in(a.cols, panel_cols));
}

void lab::tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu) {
  with_aligned_rows(multiply, a, b, c, m, n, k, gpu);
}

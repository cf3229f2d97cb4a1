// Kernels for compute capability 9.0. Each is right, unless it is told to make one slip. The
// comments that say what must be found are explained in mistakes.cu.
#include <cooperative_groups.h>

#include "../hopper.cuh"
#include "scenario.cuh"

#define SLIP(name, run) \
  SCENARIO(name) { run(#name); }

// A slip's name as a number, for a kernel to compare.
__host__ __device__ constexpr unsigned code(const char* name) {
  return *name == '\0' ? 0 : *name + 31 * code(name + 1);
}
#define MAKES(name) (slip == std::integral_constant<unsigned, code(#name)>::value)

constexpr int tile_size = 64;

// Reverses each of three tiles, on their way through one buffer.
__global__ void reverse_tiles(const int* x, int* y, unsigned slip) {
  __shared__ alignas(16) int tile[tile_size];
  __shared__ alignas(16) int reversed[tile_size];
  __shared__ Mbarrier full;
  const int t = threadIdx.x;
  if (!MAKES(barrier_unset)) full.init(MAKES(too_many_arrivals) ? 2 : 1);
  for (int turn = 0; turn < 3; ++turn) {
    if (t == 0) {
      // barrier_unset finds uninitialized: barrier
      full.arrive(MAKES(too_few_bytes)    ? tile_size
                  : MAKES(too_many_bytes) ? 2 * sizeof tile
                                          : sizeof tile);
      // too_few_bytes finds barrier: copies bring 256 bytes
      // odd_size finds misaligned: multiple of 16
      // load_overruns finds out-of-bounds: 768 bytes
      // no_wait also
      // stale_parity also
      load_bytes(tile, x + turn * tile_size + (MAKES(load_overruns) ? 4 : 0),
                 MAKES(odd_size) ? 250 : sizeof tile, full);
    }
    // too_many_bytes finds barrier: expects 512 bytes, and copies bring 256
    // too_many_arrivals finds barrier: 1 of 2 arrivals
    if (!MAKES(no_wait)) full.wait(MAKES(stale_parity) ? 0 : turn % 2);
    if (MAKES(no_wait) || MAKES(stale_parity)) __syncthreads();
    // no_wait finds race: Wait for that phase
    // stale_parity finds race: parity
    const int value = tile[tile_size - 1 - t];
    reversed[t] = value;  // source_reused finds race: cp.async.bulk.wait_group
    if (!MAKES(no_proxy_fence)) fence_proxy();
    __syncthreads();
    // no_proxy_fence finds race: fence.proxy.async
    // store_outlives_block finds race: ends while this copy
    if (t == 0) store_bytes(y + turn * tile_size, reversed, sizeof reversed);
    if (t == 0 && !MAKES(source_reused) && !(MAKES(store_outlives_block) && turn == 2))
      finish_stores();
    __syncthreads();
  }
}

void run_bulk(const char* slip) {
  Array<int> y(3 * tile_size);
  reverse_tiles<<<1, code(slip) == code("barrier_unset") ? 1 : tile_size>>>(
      Array<int>(3 * tile_size, indices), y, code(slip));
  EXPECT(y.at(2 * tile_size + 1) == 3 * tile_size - 2);
}
SLIP(right_bulk, run_bulk)
SLIP(barrier_unset, run_bulk)
SLIP(too_few_bytes, run_bulk)
SLIP(too_many_bytes, run_bulk)
SLIP(too_many_arrivals, run_bulk)
SLIP(odd_size, run_bulk)
SLIP(load_overruns, run_bulk)
SLIP(no_wait, run_bulk)
SLIP(stale_parity, run_bulk)
SLIP(source_reused, run_bulk)
SLIP(no_proxy_fence, run_bulk)
SLIP(store_outlives_block, run_bulk)

// Multiplies two tiles of 64 x 64 halves by the transposes of their first 16 rows.
__global__ void multiply_tiles(const __grid_constant__ CUtensorMap map, unsigned* y,
                               unsigned slip) {
  __shared__ alignas(1024) unsigned short tile[64 * 64];
  __shared__ Mbarrier full;
  full.init(1);
  Sums sums{};
  for (int turn = 0; turn < 2; ++turn) {
    if (threadIdx.x == 0) {
      full.arrive(sizeof tile);
      // unencoded_map finds uninitialized: never encoded
      // wrong_rank finds crash: 3 coordinates
      // odd_column finds misaligned: column 4
      // tile_off_line finds misaligned: multiple of 128
      // early_refill finds race: wgmma.wait_group
      // other_swizzle also
      load_box(tile + (MAKES(tile_off_line) ? 8 : 0), map, {MAKES(odd_column) ? 4 : 0, 0, turn},
               full);
    }
    if (MAKES(product_before_copy)) __syncthreads();
    if (!MAKES(product_before_copy)) full.wait(turn);
    if (!MAKES(no_product_fence)) fence_products();
    for (int k = 0; k < 64; k += 16) {
      const auto a = describe(tile + k, 16, MAKES(long_stride) ? 2048 : 1024,
                              MAKES(other_swizzle) ? 64 : 128) +
                     (MAKES(own_descriptors)    ? threadIdx.x % 2
                      : MAKES(address_in_bytes) ? 15 * shared(tile) % 0x3000 + 0x700
                                                : 0);
      // product_before_copy finds race: Wait for that phase
      // no_product_fence finds race: wgmma.fence
      // long_stride finds out-of-bounds: descriptor
      // address_in_bytes finds out-of-bounds: descriptor
      // own_descriptors finds barrier: another descriptor
      // other_swizzle finds misaligned: the 64-byte swizzle
      // half_a_warpgroup finds barrier: fewer than 128
      // no_product_wait finds race: wgmma.wait_group
      // no_commit finds race: wgmma.wait_group
      WGMMA("m64n16k16.f32.f16.f16", sums, EIGHT_SUMS "%8, %8, 1, 1, 1, 0, 0", "l"(a));
    }
    if (!MAKES(no_commit) || turn == 0) commit_products();
    if (!(MAKES(early_refill) && turn == 0) && !(MAKES(no_product_wait) && turn == 1)) sums.wait();
    __syncthreads();
  }
  // no_product_wait also
  // no_commit also
  y[threadIdx.x] = sums.at[7];
}

void run_products(const char* name) {
  const unsigned slip = code(name);
  const Array<unsigned short> x(2 * 64 * 64, [](int) { return 0x3c00; });
  MapShape shape{CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
                 {64, 64, 2},
                 {128, 128 * 64},
                 {64, 64, 1},
                 CU_TENSOR_MAP_SWIZZLE_128B};
  if (MAKES(wrong_rank)) shape.sizes.pop_back();
  Array<unsigned> y(128);
  multiply_tiles<<<1, MAKES(half_a_warpgroup) ? 64 : 128>>>(
      MAKES(unencoded_map) ? CUtensorMap{} : make_map(x, shape), y, slip);
  EXPECT(y.at(127) == 0x43000000);
}
SLIP(right_products, run_products)
SLIP(unencoded_map, run_products)
SLIP(wrong_rank, run_products)
SLIP(odd_column, run_products)
SLIP(tile_off_line, run_products)
SLIP(early_refill, run_products)
SLIP(product_before_copy, run_products)
SLIP(no_product_fence, run_products)
SLIP(long_stride, run_products)
SLIP(address_in_bytes, run_products)
SLIP(own_descriptors, run_products)
SLIP(other_swizzle, run_products)
SLIP(half_a_warpgroup, run_products)
SLIP(no_commit, run_products)
SLIP(no_product_wait, run_products)

// One line starts two groups of products, and the first is used while the second runs.
__global__ void overlap_groups(unsigned* y, unsigned slip) {
  __shared__ alignas(1024) unsigned tile[64 * 32];
  for (int i = threadIdx.x; i < 64 * 32; i += blockDim.x) tile[i] = 0x3c003c00;
  PTX("fence.proxy.async.shared::cta;", );
  __syncthreads();
  const unsigned long long a = describe(tile, 16, 1024, 128);
  Sums both[2] = {};
#pragma unroll
  for (Sums& sums : both) {
    fence_products();
    // later_group_used finds race: wgmma.wait_group
    WGMMA("m64n16k16.f32.f16.f16", sums, EIGHT_SUMS "%8, %8, 1, 1, 1, 0, 0", "l"(a));
    commit_products();
  }
  PTX("wgmma.wait_group.sync.aligned 1;", );
  asm volatile("" : "+r"(both[0].at[7]));
  // later_group_used also
  y[threadIdx.x] = MAKES(later_group_used) ? both[1].at[7] : both[0].at[7];
  both[1].wait();
}

void run_groups(const char* name) {
  Array<unsigned> y(128);
  overlap_groups<<<1, 128>>>(y, code(name));
  EXPECT(y.at(127) == 0x41800000);
}
SLIP(right_groups, run_groups)
SLIP(later_group_used, run_groups)

// Both blocks get one tile by multicast, and each adds what the other has made of it.
__global__ void __cluster_dims__(2) share_tile(const int* x, int* y, unsigned slip) {
  __shared__ alignas(16) int tile[tile_size];
  __shared__ int doubled[tile_size];
  __shared__ Mbarrier full;
  const auto cluster = cooperative_groups::this_cluster();
  const int rank = cluster.block_rank();
  full.init(1);
  if (threadIdx.x == 0) full.arrive(sizeof tile);
  if (!MAKES(no_first_sync)) cluster.sync();
  const unsigned short ranks = MAKES(wide_mask) ? 7 : MAKES(narrow_mask) ? 1 : 3;
  // no_first_sync finds race: may not have started
  // wide_mask finds out-of-bounds: a cluster of 2 blocks
  if (rank == 0 && threadIdx.x == 0) multicast_bytes(tile, x, sizeof tile, full, ranks);
  full.wait(0);                                  // narrow_mask finds barrier: copies bring 0
  doubled[threadIdx.x] = 2 * tile[threadIdx.x];  // block_sync_only also
  MAKES(block_sync_only) ? __syncthreads() : cluster.sync();
  const int* theirs = cluster.map_shared_rank(doubled, MAKES(wrong_block) ? rank + 1 : 1 - rank);
  // block_sync_only finds race: cluster.sync()
  // no_last_sync finds race: end
  // wrong_block finds out-of-bounds: rank
  y[global_index()] = theirs[threadIdx.x];
  if (!MAKES(no_last_sync)) cluster.sync();
}

void run_cluster(const char* name) {
  const unsigned slip = code(name);
  Array<int> y(4 * tile_size);
  // ragged_grid finds launch-error: not a multiple of its cluster's 2
  share_tile<<<MAKES(ragged_grid) ? 3 : 4, tile_size>>>(Array<int>(tile_size, indices), y, slip);
  EXPECT(y.at(3 * tile_size + 5) == 10);
}
SLIP(right_cluster, run_cluster)
SLIP(no_first_sync, run_cluster)
SLIP(wide_mask, run_cluster)
SLIP(narrow_mask, run_cluster)
SLIP(block_sync_only, run_cluster)
SLIP(no_last_sync, run_cluster)
SLIP(wrong_block, run_cluster)
SLIP(ragged_grid, run_cluster)

template <int claimed>
__global__ void __launch_bounds__(384, 1) move_registers(int* y) {
  if (threadIdx.x < 128) {
    PTX("setmaxnreg.dec.sync.aligned.u32 40;", );
  } else {
    // greedy_registers finds barrier: asks for 240 registers
    PTX("setmaxnreg.inc.sync.aligned.u32 %0;", "n"(claimed));
  }
  __syncthreads();
  y[threadIdx.x] = 1;
}
SCENARIO(right_registers) { move_registers<232><<<1, 384>>>(Array<int>(384)); }
SCENARIO(greedy_registers) { move_registers<240><<<1, 384>>>(Array<int>(384)); }

__global__ void produce(int* x) {
  cudaTriggerProgrammaticLaunchCompletion();
  x[threadIdx.x] = 7;  // no_grid_wait also
}

__global__ void consume(const int* x, int* y, unsigned slip) {
  if (!MAKES(no_grid_wait)) cudaGridDependencySynchronize();
  y[threadIdx.x] = x[threadIdx.x];  // no_grid_wait finds race: cudaGridDependencySynchronize
}

void run_dependent(const char* slip) {
  const Array<int> x(32, zeros);
  const Array<int> y(32);
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 32, 0, nullptr, &early, 1};
  produce<<<1, 32>>>(x);
  cudaLaunchKernelEx(&config, consume, +x, +y, code(slip));
  EXPECT(y.at(31) == 7);
}
SLIP(right_dependent_launch, run_dependent)
SLIP(no_grid_wait, run_dependent)

int main(int argc, char** argv) { return run_scenarios(argc, argv); }

// Both products with wgmma, which reads a tile of keys or values once for a warpgroup's 64 queries.
// The weights still go from one product to the next in registers.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "group_products.cuh"
#include "online_softmax.cuh"
#include "producer.cuh"

// The keys come from the diagonal backwards, so only the first tile needs the mask.
__device__ void consume(Shared& shared, const Matrix<__half>& out, Job job, int warp) {
  const int warp_row = warp * 16;
  OnlineSoftmax softmax;
  Sums<tile> scores = {};
  Sums<head_size> mix = {};
  shared.query_queue.wait_for_data(0);
  for (int step = 0; step <= job.diagonal; ++step) {
    shared.key_queue.wait_for_data(step);
    start_scores(scores, shared.queries[0], shared.keys[step % stages], warp);
    finish<0>(scores);
    shared.key_queue.release(step);

    if (step == 0) mask_later_keys(scores, warp_row, 0);
    softmax.weigh(scores);
    softmax.rescale(mix);
    const Weights weights = round_weights(scores);

    shared.value_queue.wait_for_data(step);
    start_mixing(mix, weights, shared.values[step % stages]);
    finish<0>(mix);
    shared.value_queue.release(step);
  }
  softmax.normalize(mix);
  store_sums(mix, out, job.diagonal * tile + warp_row, 0);
}

__global__ void __launch_bounds__(block_size, 1)
    attention_kernel(const __grid_constant__ Maps maps, Schedule schedule, __half* out,
                     int tokens) {
  extern __shared__ Shared dynamic_shared[];
  Shared& shared = dynamic_shared[0];
  if (threadIdx.x == 0) {
    shared.query_queue.init(consumer_warps);
    shared.key_queue.init(consumer_warps);
    shared.value_queue.init(consumer_warps);
  }
  __syncthreads();

  const Job job = schedule.job(blockIdx.x);
  const int warp = warp_index();
  if (warp < consumer_warps) {
    grow_registers<consumer_registers>();
    consume(shared, {out + job.head * tokens * head_size, tokens, head_size, head_size}, job, warp);
  } else {
    shrink_registers<producer_registers>();
    if (threadIdx.x == producer_thread) produce(shared, maps, job);
  }
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const Schedule schedule{batch * heads, tiles_in(tokens, tile)};
  const Maps maps = make_maps(q, k, v, schedule.heads, tokens);
  warpcamp::check(cudaFuncSetAttribute(
      attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  attention_kernel<<<schedule.jobs(), block_size, sizeof(Shared), gpu.stream>>>(maps, schedule, out,
                                                                                tokens);
}

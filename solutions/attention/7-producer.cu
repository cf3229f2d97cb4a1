// The pipeline of Hopper: a producer feeds rings of keys and values through TMA, and eight warps of
// 16 queries each multiply, still with mma. A tile then serves twice as many queries.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "online_softmax.cuh"
#include "producer.cuh"
#include "warp_products.cuh"

// The keys come from the diagonal backwards, so only the first tile needs the mask.
__device__ void consume(Shared& shared, const Matrix<__half>& out, Job job, int warp) {
  const int warp_row = warp * 16;
  OnlineSoftmax softmax;
  Sums<head_size> mix = {};
  shared.query_queue.wait_for_data(0);
  const Queries queries = load_queries(shared.queries[0], warp_row);
  for (int step = 0; step <= job.diagonal; ++step) {
    shared.key_queue.wait_for_data(step);
    Sums<tile> scores = score_keys(queries, shared.keys[step % stages]);
    shared.key_queue.release(step);

    if (step == 0) mask_later_keys(scores, warp_row, 0);
    softmax.weigh(scores);
    softmax.rescale(mix);

    shared.value_queue.wait_for_data(step);
    add_values(mix, scores, shared.values[step % stages]);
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

// Hide the softmax behind the products. A warpgroup starts this tile's scores and the last tile's
// mixing together, and turns to the scores while the mixing runs. The two warpgroups also take
// turns, so that the tensor cores always have work from one of them.
// needs: sm_90a
#include <warpcamp/error.hpp>
#include <warpcamp/steps/warpgroup_turns.cuh>

#include "attention.hpp"
#include "four_maps.cuh"
#include "group_products.cuh"
#include "online_softmax.cuh"

struct Shared {
  Tile queries[1];
  Tile keys[stages];
  Tile values[stages];
  Outbox outboxes[consumer_warps];
  Queue<1> query_queue;
  Queue<stages> key_queue;
  Queue<stages> value_queue;
};

__device__ void produce(Shared& shared, const Maps& maps, Job job) {
  fetch(shared.queries, shared.query_queue, 0, maps.q, job.head, job.diagonal);
  fetch(shared.keys, shared.key_queue, 0, maps.k, job.head, job.diagonal);
  for (int step = 0; step <= job.diagonal; ++step) {
    const int index = job.diagonal - step;
    if (index > 0) fetch(shared.keys, shared.key_queue, step + 1, maps.k, job.head, index - 1);
    fetch(shared.values, shared.value_queue, step, maps.v, job.head, index);
  }
}

// The keys come from the diagonal backwards, so only the first tile needs the mask.
__device__ void consume(Shared& shared, const Maps& maps, Job job, int warp) {
  const int warp_row = warp * Outbox::rows;
  const Turns turns(warp);
  OnlineSoftmax softmax;
  Sums<tile> scores = {};
  Sums<head_size> mix = {};

  shared.query_queue.wait_for_data(0);
  shared.key_queue.wait_for_data(0);
  start_scores(scores, shared.queries[0], shared.keys[0], warp);
  finish<0>(scores);
  shared.key_queue.release(0);
  mask_later_keys(scores, warp_row, 0);
  softmax.weigh(scores);
  Weights weights = round_weights(scores);

  // The values run one step behind the keys.
  unsigned step = 0;
  for (int i = 0; i < job.diagonal; ++i, ++step) {
    shared.key_queue.wait_for_data(step + 1);
    turns.take();
    start_scores(scores, shared.queries[0], shared.keys[(step + 1) % stages], warp);
    softmax.rescale(mix);
    shared.value_queue.wait_for_data(step);
    start_mixing(mix, weights, shared.values[step % stages]);
    turns.pass();

    finish<1>(scores);
    shared.key_queue.release(step + 1);
    softmax.weigh(scores);
    finish<0>(mix);
    shared.value_queue.release(step);
    weights = round_weights(scores);
  }

  softmax.rescale(mix);
  shared.value_queue.wait_for_data(step);
  start_mixing(mix, weights, shared.values[step % stages]);
  finish<0>(mix);
  softmax.normalize(mix);
  shared.outboxes[warp].send(mix, maps.out, {job.diagonal * tile + warp_row, 0, job.head});
  wait_for_stores<0>();
}

__global__ void __launch_bounds__(block_size, 1)
    attention_kernel(const __grid_constant__ Maps maps, Schedule schedule) {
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
    consume(shared, maps, job, warp);
  } else {
    shrink_registers<producer_registers>();
    if (threadIdx.x == producer_thread) produce(shared, maps, job);
  }
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const Schedule schedule{batch * heads, tiles_in(tokens, tile)};
  const Maps maps = make_maps(q, k, v, out, schedule.heads, tokens);
  warpcamp::check(cudaFuncSetAttribute(
      attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  attention_kernel<<<schedule.jobs(), block_size, sizeof(Shared), gpu.stream>>>(maps, schedule);
}

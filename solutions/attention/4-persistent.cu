// Keep the pipeline full between jobs. One block stays on each multiprocessor, and its producer is
// fetching the next job's tiles while the consumers finish this one. Jobs differ in length, so the
// producers draw them from a counter.
// needs: sm_90a

#include "../scan/early_start.cuh"
#include "attention.hpp"
#include "hopper_tiles.cuh"
#include "turns.cuh"

struct Shared {
  Tile queries[stages];
  Tile keys[stages];
  Tile values[stages];
  Outbox outboxes[consumer_warps];
  Queue<stages> query_queue;
  Queue<stages> key_queue;
  Queue<stages> value_queue;
  Job jobs[stages];  // each travels with its queries
};

constexpr int no_head = -1;  // of the job that tells the consumers to stop

__device__ void produce(Shared& shared, const Maps& maps, Schedule schedule, int* drawn) {
  unsigned round = 0;
  unsigned step = 0;
  for (int number = blockIdx.x; number < schedule.jobs(); ++round) {
    const Job job = schedule.job(number);
    shared.query_queue.wait_for_room(round);
    shared.jobs[round % stages] = job;
    fetch(shared.queries, shared.query_queue, round, maps.q, job.head, job.diagonal);
    fetch(shared.keys, shared.key_queue, step, maps.k, job.head, job.diagonal);
    for (int index = job.diagonal; index >= 0; --index, ++step) {
      if (index > 0) fetch(shared.keys, shared.key_queue, step + 1, maps.k, job.head, index - 1);
      fetch(shared.values, shared.value_queue, step, maps.v, job.head, index);
    }
    cudaGridDependencySynchronize();  // The counter may still be being cleared.
    number = drawn == nullptr ? schedule.jobs() : gridDim.x + atomicAdd(drawn, 1);
  }
  shared.query_queue.wait_for_room(round);
  shared.jobs[round % stages] = {no_head};
  shared.query_queue.expect(round, 0);
}

// Gives the warp's part of one job's output. The keys come from the diagonal backwards, so only the
// first tile needs the mask.
__device__ Sums<head_size> attend(Shared& shared, const Tile& queries, int diagonal, unsigned& step,
                                  const Turns& turns, int warp) {
  OnlineSoftmax softmax;
  Sums<tile> scores = {};
  Sums<head_size> mix = {};

  shared.key_queue.wait_for_data(step);
  start_scores(scores, queries, shared.keys[step % stages], warp);
  finish<0>(scores);
  shared.key_queue.release(step);
  mask_later_keys(scores, warp * Outbox::rows, 0);
  softmax.weigh(scores);
  Weights weights = round_weights(scores);

  // The values run one step behind the keys.
  for (int i = 0; i < diagonal; ++i, ++step) {
    shared.key_queue.wait_for_data(step + 1);
    turns.take();
    start_scores(scores, queries, shared.keys[(step + 1) % stages], warp);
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
  shared.value_queue.release(step++);
  softmax.normalize(mix);
  return mix;
}

__device__ void consume(Shared& shared, const Maps& maps, int warp) {
  const Turns turns(warp);
  unsigned step = 0;
  for (unsigned round = 0;; ++round) {
    shared.query_queue.wait_for_data(round);
    // The lane that will give the place back is the one that reads it.
    const Job job = threadIdx.x % warp_size == 0 ? shared.jobs[round % stages] : Job{};
    const int head = __shfl_sync(all_lanes, job.head, 0);
    if (head == no_head) break;
    const int diagonal = __shfl_sync(all_lanes, job.diagonal, 0);
    const auto mix = attend(shared, shared.queries[round % stages], diagonal, step, turns, warp);
    shared.query_queue.release(round);
    shared.outboxes[warp].send(mix, maps.out, {diagonal * tile + warp * Outbox::rows, 0, head});
  }
  wait_for_stores<0>();
}

__global__ void __launch_bounds__(block_size, 1)
    attention_kernel(const __grid_constant__ Maps maps, Schedule schedule, int* drawn) {
  extern __shared__ Shared dynamic_shared[];
  Shared& shared = dynamic_shared[0];
  if (threadIdx.x == producer_thread) {
    prefetch_map(maps.q);
    prefetch_map(maps.k);
    prefetch_map(maps.v);
    prefetch_map(maps.out);
  }
  if (threadIdx.x == 0) {
    shared.query_queue.init(consumer_warps);
    shared.key_queue.init(consumer_warps);
    shared.value_queue.init(consumer_warps);
  }
  __syncthreads();

  const int warp = warp_index();
  if (warp < consumer_warps) {
    grow_registers<consumer_registers>();
    consume(shared, maps, warp);
  } else {
    shrink_registers<producer_registers>();
    if (threadIdx.x == producer_thread) produce(shared, maps, schedule, drawn);
  }
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const Schedule schedule{batch * heads, tiles_in(tokens, tile)};
  const Maps maps = make_maps(q, k, v, out, schedule.heads, tokens);
  cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       sizeof(Shared));
  if (schedule.jobs() <= gpu.sm_count) {  // There is nothing to draw.
    attention_kernel<<<schedule.jobs(), block_size, sizeof(Shared), gpu.stream>>>(maps, schedule,
                                                                                  nullptr);
    return;
  }
  int* drawn = gpu.scratch<int>(1);
  clear_and_launch(drawn, 1, {gpu.sm_count, block_size, sizeof(Shared), gpu.stream},
                   attention_kernel, maps, schedule, drawn);
}

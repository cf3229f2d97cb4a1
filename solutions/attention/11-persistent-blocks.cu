// Keep the pipeline full between jobs. One block stays on each multiprocessor, and its producer is
// fetching the next job's tiles while the consumers finish this one.
// needs: sm_90a
#include <algorithm>

#include <warpcamp/error.hpp>

#include "attend.cuh"
#include "attention.hpp"
#include "four_maps.cuh"

struct Shared {
  Tile queries[stages];
  Tile keys[stages];
  Tile values[stages];
  Outbox outboxes[consumer_warps];
  Queue<stages> query_queue;
  Queue<stages> key_queue;
  Queue<stages> value_queue;
};

__device__ void produce(Shared& shared, const Maps& maps, Schedule schedule) {
  unsigned round = 0;
  unsigned step = 0;
  for (int number = blockIdx.x; number < schedule.jobs(); number += gridDim.x, ++round) {
    const Job job = schedule.job(number);
    fetch(shared.queries, shared.query_queue, round, maps.q, job.head, job.diagonal);
    fetch(shared.keys, shared.key_queue, step, maps.k, job.head, job.diagonal);
    for (int index = job.diagonal; index >= 0; --index, ++step) {
      if (index > 0) fetch(shared.keys, shared.key_queue, step + 1, maps.k, job.head, index - 1);
      fetch(shared.values, shared.value_queue, step, maps.v, job.head, index);
    }
  }
}

__device__ void consume(Shared& shared, const Maps& maps, Schedule schedule, int warp) {
  const Turns turns(warp);
  unsigned round = 0;
  unsigned step = 0;
  for (int number = blockIdx.x; number < schedule.jobs(); number += gridDim.x, ++round) {
    const auto [head, diagonal] = schedule.job(number);
    shared.query_queue.wait_for_data(round);
    const auto mix = attend(shared, shared.queries[round % stages], diagonal, step, turns, warp);
    shared.query_queue.release(round);
    shared.outboxes[warp].send(mix, maps.out, {diagonal * tile + warp * Outbox::rows, 0, head});
  }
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

  const int warp = warp_index();
  if (warp < consumer_warps) {
    grow_registers<consumer_registers>();
    consume(shared, maps, schedule, warp);
  } else {
    shrink_registers<producer_registers>();
    if (threadIdx.x == producer_thread) produce(shared, maps, schedule);
  }
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const Schedule schedule{batch * heads, tiles_in(tokens, tile)};
  const Maps maps = make_maps(q, k, v, out, schedule.heads, tokens);
  warpcamp::check(cudaFuncSetAttribute(
      attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const int blocks = std::min(schedule.jobs(), gpu.sm_count);
  attention_kernel<<<blocks, block_size, sizeof(Shared), gpu.stream>>>(maps, schedule);
}

// Jobs differ in length, so a block that is ready for another draws it from a counter. The kernel
// starts while that is still being cleared, and asks for its tensor maps at once.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "../scan/early_start.cuh"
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
  warpcamp::check(cudaFuncSetAttribute(
      attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  if (schedule.jobs() <= gpu.sm_count) {  // There is nothing to draw.
    attention_kernel<<<schedule.jobs(), block_size, sizeof(Shared), gpu.stream>>>(maps, schedule,
                                                                                  nullptr);
    return;
  }
  int* drawn = gpu.scratch<int>(1);
  clear_and_launch(drawn, 1, {gpu.sm_count, block_size, sizeof(Shared), gpu.stream},
                   attention_kernel, maps, schedule, drawn);
}

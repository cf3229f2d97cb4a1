// The kernel in which a producer feeds two warpgroups with a ring of queries.
#pragma once

#include <warpcamp/error.hpp>

#include "../tensor-cores/outbox.cuh"
#include "../tensor-cores/queue.cuh"
#include "group_products.cuh"
#include "ledger.cuh"
#include "steps/key_jobs.cuh"
#include "steps/named_barrier.cuh"
#include "steps/record_copies.cuh"

constexpr int stages = 2;
constexpr int consumer_threads = warps * warp_size;
constexpr int producer_registers = 24;
constexpr int consumer_registers = 240;

struct Shared {
  Panels<key_tile> keys, values;
  Panels<query_tile> queries[stages], douts[stages];
  Panel<key_tile> dscores[2];  // One warpgroup may write the next while the other reads the last.
  Outbox outboxes[warps];
  Notes notes[stages];
  Queue<1> key_queue;
  Queue<stages> queue;
};

struct Plan {
  CUtensorMap q, k, v, dout, notes, dk, dv;
  Ledger ledger;
  Schedule schedule;
  int group;
  int team_size;  // query heads in a job
};

/// One tile of queries against the block's keys.
struct Step {
  unsigned number;
  int head;
  int first_query;
  int first_key;
};

/// Both sides go through a job's steps in this order.
__device__ void for_each_step(const Plan& plan, Job job, auto take) {
  const int first_key = job.tile * key_tile;
  unsigned number = 0;
  for (int head = job.team * plan.team_size; head < (job.team + 1) * plan.team_size; ++head) {
    for (int query = first_key; query < plan.ledger.tiles * query_tile; query += query_tile) {
      take(Step{number++, head, query, first_key});
    }
  }
}

template <int rows>
__device__ void load_tile(Panels<rows>& to, const CUtensorMap& map, int head, int first_token,
                          Barrier& full) {
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    load_panel(to[panel], map, {first_token, panel * panel_cols, head}, full);
  }
}

__device__ inline void produce(Shared& shared, const Plan& plan, Job job) {
  const int kv_head = job.team * plan.team_size / plan.group;
  Barrier& keys_full = shared.key_queue.expect(0, sizeof(shared.keys) + sizeof(shared.values));
  load_tile(shared.keys, plan.k, kv_head, job.tile * key_tile, keys_full);
  load_tile(shared.values, plan.v, kv_head, job.tile * key_tile, keys_full);
  for_each_step(plan, job, [&](Step step) {
    const int stage = step.number % stages;
    shared.queue.wait_for_room(step.number);
    Barrier& full =
        shared.queue.expect(step.number, 2 * sizeof(Panels<query_tile>) + sizeof(Notes));
    load_tile(shared.queries[stage], plan.q, step.head, step.first_query, full);
    load_tile(shared.douts[stage], plan.dout, step.head, step.first_query, full);
    load_record(shared.notes[stage], plan.notes, plan.ledger.index_of(step.head, step.first_query),
                full);
  });
}

/// A consumer's five products. It waits for the step's stage, and gives it back.
__device__ void take_step(Sums<head_size>& dk, Sums<head_size>& dv, Shared& shared, Step step,
                          float* dq_sums, int warp);

__device__ inline void consume(Shared& shared, const Plan& plan, Job job, int warp) {
  Sums<head_size> dk = {};
  Sums<head_size> dv = {};
  shared.key_queue.wait_for_data(0);
  for_each_step(plan, job, [&](Step step) {
    take_step(dk, dv, shared, step, plan.ledger.sums_of(step.head, step.first_query), warp);
  });
  apply_scale(dk);
  const Corner corner{job.tile * key_tile + warp * 16, 0, job.team};
  shared.outboxes[warp].send(dv, plan.dv, corner);
  shared.outboxes[warp].send(dk, plan.dk, corner);
  wait_for_stores<0>();
}

__global__ void __launch_bounds__(consumer_threads + warpgroup_size, 1)
    key_kernel(const __grid_constant__ Plan plan) {
  Shared& shared = shared_as<Shared>();
  if (threadIdx.x == 0) {
    shared.key_queue.init(warps);
    shared.queue.init(warps);
  }
  __syncthreads();

  const Job job = plan.schedule.job(blockIdx.x);
  const int warp = warp_index();
  if (warp < warps) {
    grow_registers<consumer_registers>();
    consume(shared, plan, job, warp);
  } else {
    shrink_registers<producer_registers>();
    if (threadIdx.x == consumer_threads) produce(shared, plan, job);
  }
}

/// `heads` counts the query heads of the whole batch. dk and dv have a head for each team.
inline void launch_keys(const Arrays& arrays, const Ledger& ledger, int heads, int team_size,
                        Gpu& gpu) {
  const int teams = heads / team_size;
  const auto map = [&](const __half* array, int panel_rows, int count) {
    return make_map(arrays.head_of(array, 0), panel_rows, count);
  };
  const Plan plan{.q = map(arrays.q, query_tile, heads),
                  .k = map(arrays.k, key_tile, heads / arrays.group),
                  .v = map(arrays.v, key_tile, heads / arrays.group),
                  .dout = map(arrays.dout, query_tile, heads),
                  .notes = make_record_map(ledger.notes, size_t{1} * heads * ledger.tiles),
                  .dk = map(arrays.dk, Outbox::rows, teams),
                  .dv = map(arrays.dv, Outbox::rows, teams),
                  .ledger = ledger,
                  .schedule = {teams, tiles_in(arrays.tokens, key_tile), gpu.sm_count},
                  .group = arrays.group,
                  .team_size = team_size};
  warpcamp::check(cudaFuncSetAttribute(key_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  key_kernel<<<plan.schedule.jobs(), consumer_threads + warpgroup_size, sizeof(Shared),
               gpu.stream>>>(plan);
}

// The five products are so ordered that one is always running while the warp works on the result
// of another: on the shares, on the dscores, and on the atomics.
// needs: sm_90a
#include "attention-backward.hpp"
#include "lane_sums.cuh"
#include "pipeline.cuh"

__device__ void take_step(Sums<head_size>& dk, Sums<head_size>& dv, Shared& shared, Step step,
                          float* dq_sums, int warp) {
  const int stage = step.number % stages;
  Panel<key_tile>& passed = shared.dscores[step.number % 2];
  Pairs shares = {};
  Pairs dscores = {};
  shared.queue.wait_for_data(step.number);
  start_dots(shares, shared.keys, shared.queries[stage], warp);
  start_dots(dscores, shared.values, shared.douts[stage], warp);

  finish<1>(shares);
  make_shares(shares, shared.notes[stage], step.first_key + warp * 16, step.first_query);
  const Weights of_douts = round_pairs(shares);
  start_adding(dv, of_douts, shared.douts[stage]);

  finish<1>(dscores);
  make_dscores(dscores, shares, shared.notes[stage]);
  const Weights of_queries = round_pairs(dscores);
  pass_on(passed, of_queries, warp);
  Sums<panel_cols> dq = {};
  sync_among<consumer_threads>();
  start_mixing(dq, passed, shared.keys, warp);
  start_adding(dk, of_queries, shared.queries[stage]);

  finish<1>(dv, dq);
  add_to_sums(dq_sums, dq, warp);
  finish<0>(dk);
  shared.queue.release(step.number);
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const Arrays arrays{q, k, v, out, dout, lse, dq, dk, dv, heads / kv_heads, tokens};
  const Ledger ledger = prepare(arrays, batch * heads, gpu);
  launch_keys(arrays, ledger, batch * heads, arrays.group, gpu);
  finish_dq(arrays, ledger, batch * heads, gpu);
}

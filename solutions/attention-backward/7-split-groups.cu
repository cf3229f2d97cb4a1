// Few heads of keys make too few jobs. A group's query heads are then split into teams, each with
// its own dk and dv, and a further kernel adds those up.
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

// Adds up the teams' parts of each head. A head has that many chunks.
__global__ void merge_kernel(const __half* parts, __half* merged, int teams, int chunks) {
  const int chunk = blockIdx.x * block_size + threadIdx.x;
  if (chunk >= chunks) return;
  float sums[chunk_cols] = {};
  for (int team = blockIdx.y * teams; team < (blockIdx.y + 1) * teams; ++team) {
    const Chunk part = reinterpret_cast<const Chunk*>(parts)[team * chunks + chunk];
    for (int i = 0; i < chunk_cols; ++i) sums[i] += float{part.at[i]};
  }
  store_chunk(merged + (blockIdx.y * chunks + chunk) * chunk_cols, sums, 1);
}

// The fewest teams in a group for which no job is longer than a multiprocessor's fair share. With n
// tiles, a team's jobs together are (n + 1) / 2 times as long as its longest.
int teams_for(int group, int kv_heads, int tokens, int sm_count) {
  for (int teams = 1; teams < group; ++teams) {
    const bool is_enough = kv_heads * teams * (tiles_in(tokens, key_tile) + 1) >= 2 * sm_count;
    if (group % teams == 0 && is_enough) return teams;
  }
  return group;
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const Arrays arrays{q, k, v, out, dout, lse, dq, dk, dv, heads / kv_heads, tokens};
  const Ledger ledger = prepare(arrays, batch * heads, gpu);
  const int teams = teams_for(arrays.group, batch * kv_heads, tokens, gpu.sm_count);
  if (teams == 1) {
    launch_keys(arrays, ledger, batch * heads, arrays.group, gpu);
  } else {
    const size_t elements = size_t{1} * batch * kv_heads * teams * tokens * head_size;
    Arrays parts = arrays;
    parts.dk = gpu.scratch<__half>(elements);
    parts.dv = gpu.scratch<__half>(elements);
    launch_keys(parts, ledger, batch * heads, arrays.group / teams, gpu);
    const int chunks = tokens * head_size / chunk_cols;
    const dim3 blocks(tiles_in(chunks, block_size), batch * kv_heads);
    merge_kernel<<<blocks, block_size, 0, gpu.stream>>>(parts.dk, dk, teams, chunks);
    merge_kernel<<<blocks, block_size, 0, gpu.stream>>>(parts.dv, dv, teams, chunks);
  }
  finish_dq(arrays, ledger, batch * heads, gpu);
}

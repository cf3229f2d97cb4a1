// A consumer's work on one job, in a block that does many.
#pragma once

#include <warpcamp/steps/warpgroup_turns.cuh>

#include "group_products.cuh"
#include "online_softmax.cuh"

/// Gives the warp's part of one job's output. The keys come from the diagonal backwards, so only
/// the first tile needs the mask. `step` counts the tiles of keys through all of the block's jobs.
template <class Shared>
__device__ Sums<head_size> attend(Shared& shared, const Tile& queries, int diagonal, unsigned& step,
                                  const Turns& turns, int warp) {
  OnlineSoftmax softmax;
  Sums<tile> scores = {};
  Sums<head_size> mix = {};

  shared.key_queue.wait_for_data(step);
  start_scores(scores, queries, shared.keys[step % stages], warp);
  finish<0>(scores);
  shared.key_queue.release(step);
  mask_later_keys(scores, warp * 16, 0);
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

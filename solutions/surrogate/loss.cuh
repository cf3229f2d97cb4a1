// The lab's loss.
#pragma once

#include <warpcamp/learn/loss.cuh>
#include <warpcamp/learn/threads.cuh>

#include "surrogate.hpp"

using learn::block_size;
using learn::blocks_for;

// There is a thread for each of the batch's `count` velocity components, two to a cell.
__global__ void loss_kernel(const float* out, const float* fluid, const float* flows, float* d_out,
                            float* loss, int count) {
  const int i = learn::thread_index();
  float share = 0;
  if (i < count) {
    // Inside the obstacle there is no flow to learn, and any output will do.
    const float error = fluid[i / 2] * (out[i] - flows[i]);
    share = error * error / count;
    d_out[i] = 2 * error / count;
  }
  learn::add_to_loss(loss, share);
}

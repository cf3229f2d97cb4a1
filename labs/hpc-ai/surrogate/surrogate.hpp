#pragma once

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/network.hpp>

namespace learn = warpcamp::learn;

namespace lab {

/// The earlier layer whose output is merged into this layer's input, or -1 if there is none.
inline int skip_into(const learn::Network& network, int layer) {
  const bool grows = layer > 0 && network[layer].side > network[layer - 1].out_side();
  return grows ? network.depth - 2 - layer : -1;
}

/// Trains a U-Net to predict the flow round an obstacle, as learn::train describes.
///
/// With side = network[0].side, `fluid` is samples x side x side: 1 in the fluid, 0 in the
/// obstacle. `flows` is samples x side x side x 2, the velocity in each cell, and so is the
/// network's output.
///
/// A layer takes the output of the one before, `coarse`. Where it has a skip, its side is twice as
/// long, and its input is skip[row][col][channel] + coarse[row / 2][col / 2][channel].
///
/// A step's loss is the mean of fluid * (output - flow)^2 over every element of the schedule.batch
/// samples from schedule.first_sample(step, samples).
///
/// `parameters` is updated schedule.steps times. losses[s] gets the loss after s updates, for s
/// from 0 to schedule.steps, and `gradients` the gradient of the last of those.
void surrogate(const float* fluid, const float* flows, int samples, learn::Network network,
               learn::Schedule schedule, float* parameters, float* gradients, float* losses,
               Gpu& gpu);

}  // namespace lab

#pragma once

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/network.hpp>

namespace learn = warpcamp::learn;

namespace lab {

/// Trains a classifier of dense layers, all but the last with ELU, as learn::train describes.
///
/// `images` is samples x network[0].inputs, and each label is below network.last().outputs. A
/// step's loss is the mean cross-entropy of the softmax of the last layer, over the schedule.batch
/// samples from schedule.first_sample(step, samples).
///
/// `parameters` holds each layer's weights[inputs][outputs] and then its biases[outputs], and is
/// updated schedule.steps times. losses[s] gets the loss after s updates, for s from 0 to
/// schedule.steps, and `gradients`, laid out like the parameters, the gradient of the last of
/// those.
void mlp(const float* images, const int* labels, int samples, learn::Network network,
         learn::Schedule schedule, float* parameters, float* gradients, float* losses, Gpu& gpu);

}  // namespace lab

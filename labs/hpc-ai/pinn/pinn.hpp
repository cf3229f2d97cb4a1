#pragma once

#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/network.hpp>

namespace learn = warpcamp::learn;

namespace lab {

/// The values that u must have at the first point and at the last.
struct Boundary {
  float left;
  float right;
};

/// Trains a network u(x) to solve u'' = f, as learn::train describes. The network has dense layers,
/// one input and one output. They name no activation: tanh follows every layer but the last. No
/// layer has more than 64 outputs.
///
/// x and f hold schedule.batch points, at least 2, and every step uses them all. Its loss is
///
///     mean of (u''(x[i]) - f[i])^2  +  (u(first x) - left)^2  +  (u(last x) - right)^2.
///
/// `parameters` holds each layer's weights[inputs][outputs] and then its biases[outputs], and is
/// updated schedule.steps times. losses[s] gets the loss after s updates, for s from 0 to
/// schedule.steps, and `gradients`, laid out like the parameters, the gradient of the last of
/// those.
void pinn(const float* x, const float* f, Boundary boundary, learn::Network network,
          learn::Schedule schedule, float* parameters, float* gradients, float* losses, Gpu& gpu);

}  // namespace lab

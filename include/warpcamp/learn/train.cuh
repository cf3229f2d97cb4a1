// The training loop and its optimiser. The host only queues kernels, and never waits for one.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>
#include <warpcamp/learn/network.hpp>
#include <warpcamp/learn/threads.cuh>

namespace warpcamp::learn {
namespace detail {

// Adam keeps running means of each gradient and of its square, and steps by their ratio. The means
// start at 0, so each is divided by the weight that it has gathered so far.
static __global__ void adam_kernel(float* parameters, float* gradients, float2* moments, int count,
                                   float rate, float mean_weight, float square_weight) {
  const int i = thread_index();
  if (i >= count) return;
  const float gradient = gradients[i];
  const float2 old = moments[i];
  const float mean = adam::mean_decay * old.x + (1 - adam::mean_decay) * gradient;
  const float square = adam::square_decay * old.y + (1 - adam::square_decay) * gradient * gradient;
  moments[i] = {mean, square};
  parameters[i] -= rate * (mean / mean_weight) / (sqrtf(square / square_weight) + adam::epsilon);
  gradients[i] = 0;  // Clearing it here saves the next step a launch.
}

}  // namespace detail

/// Calls `differentiate(step, loss)` for each step from 0 to schedule.steps inclusive. That must
/// queue work which adds the step's loss to *loss and its gradient to `gradients`; both start at 0.
/// Adam updates the parameters after every call but the last, so the final loss and gradient belong
/// to the final parameters.
template <class Differentiate>
void train(const Network& network, const Schedule& schedule, float* parameters, float* gradients,
           float* losses, Gpu& gpu, const Differentiate& differentiate) {
  const int count = network.parameter_count();
  auto* moments = gpu.scratch<float2>(count);
  check(cudaMemsetAsync(moments, 0, count * sizeof(float2), gpu.stream));
  check(cudaMemsetAsync(gradients, 0, count * sizeof(float), gpu.stream));
  check(cudaMemsetAsync(losses, 0, (schedule.steps + 1) * sizeof(float), gpu.stream));

  float mean_weight = 0;
  float square_weight = 0;
  for (int step = 0; step < schedule.steps; ++step) {
    differentiate(step, losses + step);
    mean_weight += (1 - adam::mean_decay) * (1 - mean_weight);
    square_weight += (1 - adam::square_decay) * (1 - square_weight);
    detail::adam_kernel<<<blocks_for(count), block_size, 0, gpu.stream>>>(
        parameters, gradients, moments, count, schedule.rate_at(step), mean_weight, square_weight);
  }
  differentiate(schedule.steps, losses + schedule.steps);
}

}  // namespace warpcamp::learn

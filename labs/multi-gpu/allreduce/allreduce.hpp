#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Gradient descent on one linear layer, with the squared error as its loss.
struct Training {
  int samples;
  int inputs;
  int outputs;
  int steps;
  float rate;

  size_t weights() const { return static_cast<size_t>(outputs) * inputs; }
};

/// Trains a copy of the layer in each of `parts` parts, with part p on device p modulo the number
/// of devices. Each part takes a share of the samples. In a step, every copy w changes by
///   w[o][i] -= rate / samples * (the sum over ALL samples s of (w[o] . x[s] - y[s][o]) * x[s][i]).
///
/// All arrays are row-major and on device 0: x is samples x inputs, y is samples x outputs, and
/// `start`, the first weights, is outputs x inputs. `trained` gets the parts' copies one after
/// another, and they must agree to the bit. parts is 1 to 8, and no more than samples.
void allreduce(const float* x, const float* y, const float* start, float* trained, Training job,
               int parts, Gpu& gpu);

}  // namespace lab

// The network and its derivatives by x on the CPU.
#pragma once

#include <cmath>
#include <cstddef>

#include <warpcamp/learn/host/forward.hpp>

#include "pinn.hpp"

namespace warpcamp::harness::pinn {

using learn::host::Reals;

/// `linear` is the usual mistake, which the review tries in order to recognise it: it takes the
/// second derivative through tanh in the same way as the first.
enum class ChainRule { whole, linear };

struct Jet {
  double value, slope, curvature;
};

inline Jet evaluate(const learn::Network& network, const Reals& parameters, double x,
                    ChainRule rule = ChainRule::whole) {
  using learn::host::Bias;
  Reals value = {x};
  Reals slope = {1};
  Reals curvature = {0};
  for (int layer = 0; layer < network.depth; ++layer) {
    for (std::size_t i = 0; layer > 0 && i < value.size(); ++i) {
      value[i] = std::tanh(value[i]);
      if (rule == ChainRule::whole) curvature[i] -= 2 * value[i] * slope[i] * slope[i];
      curvature[i] *= 1 - value[i] * value[i];
      slope[i] *= 1 - value[i] * value[i];
    }
    value = learn::host::forward(network, layer, parameters, value);
    slope = learn::host::forward(network, layer, parameters, slope, Bias::left_out);
    curvature = learn::host::forward(network, layer, parameters, curvature, Bias::left_out);
  }
  return {value[0], slope[0], curvature[0]};
}

struct Equation {
  const float* x;
  const float* f;
  int points;
  lab::Boundary boundary;

  double loss(const learn::Network& network, const Reals& parameters,
              ChainRule rule = ChainRule::whole) const {
    double sum = 0;
    for (int i = 0; i < points; ++i) {
      const Jet u = evaluate(network, parameters, x[i], rule);
      sum += std::pow(u.curvature - f[i], 2) / points;
      if (i == 0) sum += std::pow(u.value - boundary.left, 2);
      if (i == points - 1) sum += std::pow(u.value - boundary.right, 2);
    }
    return sum;
  }
};

}  // namespace warpcamp::harness::pinn

// The U-Net on the CPU.
#pragma once

#include <cmath>
#include <vector>

#include <warpcamp/learn/host/forward.hpp>

#include "surrogate.hpp"

namespace warpcamp::harness::unet {

using learn::host::Reals;

/// `levels` times, a convolution halves the picture; as many merges bring it back.
inline learn::Network make(int side, int channels, int levels) {
  learn::Network network;
  const auto width = [&](int level) { return channels * (level + 1); };
  const auto add = [&](int level, int inputs, int outputs, int stride) {
    network.add({inputs, outputs, learn::Activation::elu, side >> level, 3, stride});
  };
  add(0, 1, channels, 1);
  for (int level = 0; level < levels; ++level) add(level, width(level), width(level + 1), 2);
  for (int level = levels; level > 0; --level) add(level, width(level), width(level - 1), 1);
  add(0, channels, channels, 1);
  network.add({.inputs = channels, .outputs = 2, .side = side});
  return network;
}

/// The review tries `skip_only`, the starter's merge, in order to recognise it.
enum class Merge { both, skip_only };

inline Reals predict(const learn::Network& network, const Reals& parameters, const float* fluid,
                     Merge merge = Merge::both) {
  std::vector<Reals> outs;
  for (int index = 0; index < network.depth; ++index) {
    const learn::Layer& layer = network[index];
    const int skip = lab::skip_into(network, index);
    Reals in =
        index == 0 ? Reals(fluid, fluid + layer.in_size()) : outs[skip < 0 ? index - 1 : skip];
    for (int i = 0; skip >= 0 && merge == Merge::both && i < layer.in_size(); ++i) {
      const int row = i / layer.inputs / layer.side;
      const int col = i / layer.inputs % layer.side;
      in[i] +=
          outs.back()[(row / 2 * (layer.side / 2) + col / 2) * layer.inputs + i % layer.inputs];
    }
    outs.push_back(learn::host::forward(network, index, parameters, in));
  }
  return outs.back();
}

/// The mean over one sample, in which solid cells count as 0.
inline double squared_error(const Reals& predicted, const float* fluid, const float* flow) {
  double sum = 0;
  for (size_t i = 0; i < predicted.size(); ++i) {
    sum += fluid[i / 2] * std::pow(predicted[i] - flow[i], 2);
  }
  return sum / predicted.size();
}

}  // namespace warpcamp::harness::unet

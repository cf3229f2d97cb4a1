#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A transformer's feed-forward layer, whose hidden units are shared out among ranks.
struct Layer {
  int tokens;
  int width;   ///< of a token
  int hidden;  ///< units, on all ranks together
  int ranks;

  /// How many of the units a rank has. That is at least 1, and may differ by 1 from another's.
  int units_of(int rank) const { return (rank + 1) * hidden / ranks - rank * hidden / ranks; }
};

/// Sets, for each token t and on every rank,
///   y[t] = down_bias + the sum over ALL units u of gelu(x[t] . up[u] + up_bias[u]) * down[u],
/// where gelu(v) = v * (1 + erf(v / sqrt(2))) / 2. The ranks' results must agree to the bit.
///
/// Every rank of lab::communicator() makes this call, with its GPU current. All arrays are
/// row-major and in device memory. x and y, which are tokens x width, and down_bias, which is width
/// long, are whole on each rank. up and down, which are units x width, and up_bias hold only that
/// rank's units. Each size is 1 to 32,768.
void tensor_parallel(const float* x, const float* up, const float* up_bias, const float* down,
                     const float* down_bias, float* y, Layer layer, Gpu& gpu);

}  // namespace lab

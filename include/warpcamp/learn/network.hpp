// What a network is made of, and how long it trains. Plain data, for host and device alike.
#pragma once

#include <cuda_runtime_api.h>
#include <cassert>

namespace warpcamp::learn {

enum class Activation {
  none,
  elu,  ///< z where z > 0, and else exp(z) - 1: like max(z, 0), but with no jump in its slope
};

/// A convolution over square pictures, stored as [sample][row][col][channel], with zeros beyond
/// their edges. A dense layer is the case of one pixel.
///
/// Its parameters are weights[window][window][inputs][outputs], and then biases[outputs].
struct Layer {
  int inputs = 1;   ///< channels
  int outputs = 1;  ///< channels
  Activation activation = Activation::none;
  int side = 1;    ///< of the input
  int window = 1;  ///< odd
  int stride = 1;

  __host__ __device__ int out_side() const { return (side + stride - 1) / stride; }
  __host__ __device__ int in_size() const { return side * side * inputs; }
  __host__ __device__ int out_size() const { return out_side() * out_side() * outputs; }
  __host__ __device__ int fan_in() const { return window * window * inputs; }
  __host__ __device__ int weight_count() const { return fan_in() * outputs; }
  __host__ __device__ int parameter_count() const { return weight_count() + outputs; }

  /// The input's row that row `tap` of the window covers for row `out` of the output; so too for
  /// columns. It may lie outside the picture.
  __host__ __device__ int source(int out, int tap) const { return out * stride + tap - window / 2; }
  __host__ __device__ bool contains(int position) const { return position >= 0 && position < side; }
};

/// Layers whose parameters lie one after another in a single array.
struct Network {
  static constexpr int most_layers = 16;

  Layer layers[most_layers];
  int depth = 0;

  void add(const Layer& layer) {
    assert(depth < most_layers);
    layers[depth++] = layer;
  }
  __host__ __device__ const Layer& operator[](int index) const { return layers[index]; }
  const Layer& last() const { return layers[depth - 1]; }

  /// Where a layer's parameters begin.
  int offset(int index) const {
    int count = 0;
    for (int i = 0; i < index; ++i) count += layers[i].parameter_count();
    return count;
  }
  int parameter_count() const { return offset(depth); }
};

struct Schedule {
  int steps = 0;  ///< updates of the parameters; with none, only a gradient is found
  int batch = 1;  ///< samples in each step, and no more than there are
  float rate = 0;

  /// Steps take one batch after another, and start again when too few samples are left.
  size_t first_sample(int step, int samples) const { return step % (samples / batch) * batch; }

  /// Rises to `rate` over the first twentieth of the steps, and falls to 0 at the end.
  float rate_at(int step) const {
    const int warm_up = steps / 20 + 1;
    const float rise = step < warm_up ? (step + 1.0F) / warm_up : 1;
    return rate * rise * (steps - step) / steps;
  }
};

/// The constants of the Adam optimiser (Kingma and Ba, 2015).
namespace adam {
inline constexpr float mean_decay = 0.9F;
inline constexpr float square_decay = 0.99F;
inline constexpr float epsilon = 1e-8F;
}  // namespace adam

}  // namespace warpcamp::learn
